zs_add_python_test(install)

option(ZS_TEST_PACKAGES "Also test FetchContent and pip, which build the library again and use the network" OFF)
if(ZS_TEST_PACKAGES)
  zs_add_python_test(packages)
  set_tests_properties(packages PROPERTIES COST 1000 TIMEOUT 2400)
endif()
