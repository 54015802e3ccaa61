#include "analysis/project/build/cmake/commands.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::build::cmake {

const CommandTable& builtinCommands() {
  static const CommandTable commands = [] {
    CommandTable table;
    constexpr llvm::StringLiteral withoutEffect =
        "add_dependencies add_feature_info add_link_options add_test cmake_pop_check_state cmake_print_properties "
        "cmake_print_variables cmake_push_check_state cmake_reset_check_state cpack_add_component "
        "cpack_add_component_group create_test_sourcelist define_property doxygen_add_docs enable_testing export "
        "feature_summary fortrancinterface_header generate_export_header "
        "gtest_discover_tests include_regular_expression install link_directories mark_as_advanced "
        "set_package_properties set_tests_properties source_group target_link_directories target_link_options "
        "target_precompile_headers variable_watch write_basic_package_version_file";
    for (const llvm::StringRef name : llvm::split(withoutEffect, ' '))
      table[name] = nullptr;
    for (const auto add : {addVariableCommands, addListCommand, addStringCommand, addMathCommand, addFileCommands,
                           addPathCommands, addProjectCommands, addIncludeCommands, addTargetCommands,
                           addPropertyCommands, addPackageCommands, addProbeCommands})
      add(table);
    return table;
  }();
  return commands;
}

void runUnknownCommand(Run& run, const Call& call) {
  // CMake's many checks all end in the variable for their result.
  if (call.name.starts_with("check_") && !run.variables.find(call.last()))
    return run.variables.setInCache(call.last(), {Text(unknown), true});
  if (call.name.starts_with("check_"))
    return;
  for (const Text& argument : call.arguments) {
    for (const Text& item : itemsOf(argument)) {
      if (Target* target = run.model.findTarget(item); target && target->isCompiled)
        target->properties["COMPILE_OPTIONS"].appendItem(Text(unknown));
      else if (isSourceName(item) || item.str().contains('*') ||
               (isKnown(item) && run.disk.isFile(run.sourcePath(item.str().str() + "/CMakeLists.txt"))))
        run.loseSources();
      else if (item.str().starts_with("-"))
        run.loseFlags();
      else
        run.possibleOutputs.insert(item);
    }
  }
}

} // namespace gpuls::build::cmake
