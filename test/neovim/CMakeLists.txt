foreach(version 0.11 0.12)
  gpuls_add_test(neovim_${version} NEEDS ptxas hip git
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR}/tools/neovim-${version}/bin/nvim
                         ${PROJECT_BINARY_DIR}/bin)
endforeach()
