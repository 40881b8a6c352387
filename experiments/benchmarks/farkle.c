/* Plain value iteration for Farkle, settling each pair of scores from the top down.
 * It reads the turn's outcomes, and prints the first player's win chance. */
#include <math.h>
#include <stdio.h>

enum { MOST = 2000, BANK = -1, HIGHEST = 256 };
static int target, nodes, choices, edges;
static int first_choice[MOST], first_edge[MOST], only_banks[MOST], leads_to[MOST], gains[MOST];
static double chances[MOST], starts[HIGHEST][HIGHEST], values[HIGHEST][HIGHEST];

static void read_all(int *numbers, int count) {
    for (int n = 0; n < count && scanf("%d", numbers + n); n++) {}
}

static double node_value(int score, int other, int total, int node) {
    double best = 0;
    for (int choice = first_choice[node]; choice < first_choice[node + 1]; choice++) {
        if (only_banks[choice] && total == score) continue;
        double sum = 0;
        for (int edge = first_edge[choice]; edge < first_edge[choice + 1]; edge++) {
            int then = total + gains[edge], to = leads_to[edge];
            double value = then >= target ? 1
                : to >= 0 ? values[then][to]
                : 1 - starts[other][to == BANK ? then : score];
            sum += chances[edge] * value;
        }
        if (sum > best) best = sum;
    }
    return best;
}

/* Returns how far the value of the turn's start has moved. */
static double sweep(int score, int other) {
    for (int total = target - 1; total >= score; total--)
        for (int throws = 0; throws < 2; throws++) /* A throw needs what may be set aside. */
            for (int node = 0; node < nodes; node++)
                if (only_banks[first_choice[node + 1] - 1] == throws)
                    values[total][node] = node_value(score, other, total, node);
    double change = fabs(values[score][0] - starts[score][other]);
    starts[score][other] = values[score][0];
    return change;
}

int main(void) {
    if (scanf("%d %d %d %d", &target, &nodes, &choices, &edges) != 4) return 1;
    read_all(first_choice, nodes + 1), read_all(first_edge, choices + 1);
    read_all(only_banks, choices), read_all(leads_to, edges), read_all(gains, edges);
    for (int n = 0; n < edges && scanf("%lf", chances + n); n++) {}
    for (int score = target - 1; score >= 0; score--)
        for (int other = target - 1; other >= score; other--)
            while (sweep(score, other) + sweep(other, score) > 1e-11) {}
    printf("%.12f\n", starts[0][0]);
}
