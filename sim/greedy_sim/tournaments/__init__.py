"""Round robins: the field, the schedule, the workers, the statistics and the results folder."""
