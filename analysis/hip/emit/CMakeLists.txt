gpuls_layer(gpuls_hip_emit HEADERS clang gpuls_hip_parse)
