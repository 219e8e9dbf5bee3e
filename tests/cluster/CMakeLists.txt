phasecast_test(cluster_test SOURCES batches_test.cpp sweep_test.cpp PRIVATE phasecast::slurm)
phasecast_pytest(test_plans.py)
phasecast_pytest(test_recovery.py)
