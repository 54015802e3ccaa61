gpuls_layer(gpuls_protocol HEADERS json nlohmann_json::nlohmann_json)
