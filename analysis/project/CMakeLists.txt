gpuls_layer(gpuls_project HEADERS json gpuls_base gpuls_catalogue gpuls_gpu nlohmann_json::nlohmann_json)
