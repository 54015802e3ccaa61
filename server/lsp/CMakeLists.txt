gpuls_layer(gpuls_lsp HEADERS json gpuls_engine_index gpuls_engine_format gpuls_fortran_ide gpuls_protocol Boost::headers)
target_compile_definitions(gpuls_lsp PRIVATE GPULS_VERSION="${PROJECT_VERSION}")
