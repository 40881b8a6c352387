/* hold-at against hold-at, one flip at a time. Prints the first seat's wins.
 * The generator is Blackman and Vigna's xoshiro256++. PIG, TARGET and HOLD come from -D. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t a = 0x9e3779b97f4a7c15, b = 0xbf58476d1ce4e5b9, c = 0x94d049bb133111eb, d = 1;

static inline uint64_t rotate(uint64_t x, int by) { return x << by | x >> (64 - by); }

static inline uint64_t random_word(void) {
    uint64_t word = rotate(a + d, 23) + a, shifted = b << 17;
    c ^= a, d ^= b, b ^= c, a ^= d, c ^= shifted;
    d = rotate(d, 45);
    return word;
}

/* The points of one flip; 0 is a bust. */
static inline int flip(void) {
    if (!PIG) return __builtin_popcountll(random_word() >> 61);
    int die = 1 + (int)((random_word() >> 32) * 6 >> 32);
    return die == 1 ? 0 : die;
}

static inline int turn(int score) {
    int pot = 0;
    do {
        int points = flip();
        if (!points) return score;
        pot += points;
    } while (pot < HOLD && score + pot < TARGET);
    return score + pot;
}

int main(int count, char **arguments) {
    long games = count > 1 ? atol(arguments[1]) : 0, wins = 0;
    for (long game = 0; game < games; game++) {
        int first = 0, second = 0;
        while ((first = turn(first)) < TARGET && (second = turn(second)) < TARGET) {}
        wins += first >= TARGET;
    }
    printf("%ld\n", wins);
}
