from greedy_sim.cli.main import main

main()
