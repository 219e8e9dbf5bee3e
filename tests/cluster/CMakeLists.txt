phasecast_test(cluster_test SOURCES batches_test.cpp sweep_test.cpp PRIVATE phasecast::slurm)
phasecast_pytest(test_plans.py)
phasecast_pytest(test_recovery.py)

# These start a real SLURM, for which they need root.
phasecast_pytest(test_slurm.py)
set_tests_properties(test_slurm PROPERTIES LABELS slurm PROCESSORS 2)
