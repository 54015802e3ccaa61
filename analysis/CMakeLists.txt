gpuls_subfolders()
