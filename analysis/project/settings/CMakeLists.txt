gpuls_layer(gpuls_project_settings HEADERS json gpuls_project_files gpuls_catalogue gpuls_gpu
            nlohmann_json::nlohmann_json)
