# An ESP-IDF component.
idf_component_register(SRC_DIRS src INCLUDE_DIRS src)
