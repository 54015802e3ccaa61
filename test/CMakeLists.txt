find_package(Catch2 2 REQUIRED)

gpuls_subfolders()
