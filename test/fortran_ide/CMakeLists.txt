gpuls_test(fortran_ide_test gpuls_fortran_ide gpuls_fortran_rules gpuls_test_support LLVMSupport)
target_sources(fortran_ide_test PRIVATE ../fortran/fixture.cpp)
gpuls_test_part(fortran_ide_test gfortran NEEDS gfortran)
