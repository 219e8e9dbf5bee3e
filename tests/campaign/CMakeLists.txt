phasecast_test(campaign_test SOURCES plan_test.cpp queue_test.cpp results_test.cpp PRIVATE phasecast::results)
phasecast_pytest(test_campaign_runs.py)
phasecast_pytest(test_campaign_studies.py)
phasecast_pytest(test_stored_data.py)
