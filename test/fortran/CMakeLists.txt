gpuls_test(fortran_test gpuls_fortran_rules LLVMSupport LABELS fortran-rules)
