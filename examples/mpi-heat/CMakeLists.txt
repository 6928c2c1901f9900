set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND OR NOT SE_HAVE_COMPILER)
  return()
endif()
se_add_program(mpi-heat mpi-heat.cpp)
se_add_kernels(mpi-heat plate.cu)
target_link_libraries(mpi-heat PRIVATE MPI::MPI_CXX)

# Two ranks on loopback, which start together on one empty compile cache.
set(cache "${CMAKE_CURRENT_BINARY_DIR}/cache")
set(open_mpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
  OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
add_test(NAME example.mpi-heat.empty-cache COMMAND "${CMAKE_COMMAND}" -E rm -rf "${cache}")
set_tests_properties(example.mpi-heat.empty-cache PROPERTIES FIXTURES_SETUP mpi-heat)
foreach(platform IN ITEMS host opencl cuda)
  se_has_driver(present ${platform})
  if(present)
    add_test(NAME example.mpi-heat.${platform}
      COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:mpi-heat>)
    set_tests_properties(example.mpi-heat.${platform} PROPERTIES LABELS example TIMEOUT 120
      FIXTURES_REQUIRED mpi-heat ENVIRONMENT "SE_DEVICE=${platform};SE_CACHE_DIR=${cache};${open_mpi}")
  endif()
endforeach()
