gpuls_layer(gpuls_gpu gpuls_base gpuls_flow)
