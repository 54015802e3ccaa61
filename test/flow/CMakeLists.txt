gpuls_test(flow_test gpuls_flow LLVMSupport)
