# What is installed, in three components:
#   programs   gpuls and its worker, on the system's LLVM
#   portable   the same, self-contained; only on request, since it needs the static libraries
#   data       the manual, completion and the Neovim plugin, for either
include(GNUInstallDirs)

# The programs look for each other in one folder, and for lib/gpuls beside it, so the tree can be moved.
install(TARGETS gpuls gpuls-worker COMPONENT programs)

# Otherwise CMake leaves room in the built programs' search path with an empty entry, which means the working directory:
# a project could have its own libraries loaded.
set_target_properties(gpuls gpuls-worker PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
file(REAL_PATH ${CLANG_LIBRARY} clang_library)
cmake_path(GET clang_library PARENT_PATH llvm_libraries)
if(NOT llvm_libraries IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  set_target_properties(gpuls gpuls-worker PROPERTIES INSTALL_RPATH ${llvm_libraries})
endif()

# gpuls_generated(FORMAT NAME FOLDER): installs what `gpuls --generate FORMAT` prints.
function(gpuls_generated format name folder)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/usage.${format})
  add_custom_command(OUTPUT ${output} COMMAND gpuls --generate ${format} > ${output} DEPENDS gpuls VERBATIM)
  add_custom_target(usage-${format} ALL DEPENDS ${output})
  add_dependencies(installables usage-${format})
  install(FILES ${output} DESTINATION ${folder} RENAME ${name} COMPONENT data)
endfunction()
add_custom_target(installables DEPENDS programs)
gpuls_generated(man gpuls.1 ${CMAKE_INSTALL_MANDIR}/man1)
gpuls_generated(bash gpuls ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
gpuls_generated(zsh _gpuls ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
gpuls_generated(fish gpuls.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

install(FILES ../README.md ../CHANGELOG.md ../LICENSE ../NOTICE.md TYPE DOC COMPONENT data)
install(DIRECTORY ../docs ../examples TYPE DOC COMPONENT data)
install(DIRECTORY ../neovim DESTINATION ${CMAKE_INSTALL_DATADIR}/gpuls COMPONENT data)

add_subdirectory(portable)
