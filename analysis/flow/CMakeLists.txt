gpuls_layer(gpuls_flow)
