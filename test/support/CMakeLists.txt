gpuls_layer(gpuls_test_support HEADERS test gpuls_test_options)
target_compile_definitions(gpuls_test_support PRIVATE GPULS_PROGRAM="${PROJECT_BINARY_DIR}/bin/gpuls")
