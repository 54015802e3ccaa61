gpuls_layer(gpuls_catalogue gpuls_base)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/analysis/*.md ${PROJECT_SOURCE_DIR}/server/*.md)
gpuls_embed(gpuls_catalogue rulePageFiles ${pages} BASE ${PROJECT_SOURCE_DIR})
