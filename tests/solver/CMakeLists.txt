phasecast_test(solver_theory_test
  SOURCES physics_test.cpp stepping_test.cpp theory_test.cpp
  PRIVATE phasecast::solver_trial phasecast::analysis)
if(NOT PHASECAST_CUDA)
  target_sources(solver_theory_test PRIVATE labels_test.cpp)
  target_link_libraries(solver_theory_test PRIVATE phasecast_kokkos)
endif()
phasecast_test(solver_parallel_test RANKS 1 2 3 4
  SOURCES halo_test.cpp reproducible_test.cpp
  PRIVATE phasecast::solver_trial)
# Under an OpenMP Kokkos, these two also cover threads and the seams between their slabs.
set_tests_properties(solver_parallel_test.1 solver_parallel_test.2
  PROPERTIES ENVIRONMENT_MODIFICATION "OMP_NUM_THREADS=set:3;OMP_WAIT_POLICY=set:passive")

phasecast_pytest(test_simulate.py)
phasecast_pytest(test_validation.py)
if(TARGET phasecast-implicit)
  phasecast_pytest(test_implicit.py)
endif()
