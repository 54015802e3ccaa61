gpuls_test(conformance_test gpuls_project gpuls_engine_hip gpuls_test_support LLVMSupport NEEDS ptxas LABELS fortran-rules)
add_dependencies(conformance_test programs)

gpuls_test_part(conformance_test hip_cases NEEDS hip LABELS hip-rules COST 40)
gpuls_test_part(conformance_test hip_pages NEEDS hip LABELS hip-rules COST 20)
