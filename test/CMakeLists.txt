find_package(Catch2 2 REQUIRED)
include(../cmake/Test.cmake)

gpuls_subfolders()
