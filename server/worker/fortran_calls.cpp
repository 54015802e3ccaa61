#include "server/worker/fortran_calls.h"

#include "analysis/base/embedded_file.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/Regex.h>

namespace gpuls {
llvm::ArrayRef<EmbeddedFile> deviceLibraryFiles();
}

namespace gpuls::worker {
namespace {

using llvm::Function;
using llvm::StringRef;

llvm::FunctionCallee declare(llvm::Module& module, const Function& definition) {
  return module.getOrInsertFunction(definition.getName(), definition.getFunctionType());
}

llvm::Value* newLocal(llvm::IRBuilder<>& builder, llvm::Type* type) {
  return builder.CreateAddrSpaceCast(builder.CreateAlloca(type), builder.getPtrTy());
}

/// The offset of the one component that the instruction leads to; -1 if it may need all.
int componentUsedBy(const llvm::Instruction& user) {
  const auto loadsOne = [](const llvm::User* load) {
    return llvm::isa<llvm::LoadInst>(load) && load->getType()->isIntegerTy(32);
  };
  if (loadsOne(&user))
    return 0;
  const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&user);
  if (!address || !llvm::all_of(address->users(), loadsOne))
    return -1;
  const llvm::DataLayout& layout = user.getDataLayout();
  llvm::APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
  return address->accumulateConstantOffset(layout, offset) ? static_cast<int>(offset.getSExtValue()) : -1;
}

/// Each use reads anew, so that the instructions belong to its statement. The optimiser drops the repeats.
void readIntoLocals(llvm::GlobalVariable& variable, const Function& reader) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<Function*, llvm::Value*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    Function* function = user->getFunction();
    llvm::IRBuilder<> builder(&function->getEntryBlock(), function->getEntryBlock().begin());
    llvm::Value*& copy = copies[function];
    if (!copy)
      copy = newLocal(builder, variable.getValueType());
    const auto* merge = llvm::dyn_cast<llvm::PHINode>(user);
    builder.SetInsertPoint(merge ? merge->getIncomingBlock(use)->getTerminator() : user);
    builder.CreateCall(declare(*variable.getParent(), reader),
                       {copy, llvm::ConstantInt::getSigned(builder.getInt32Ty(), componentUsedBy(*user))});
    use.set(copy);
  }
  variable.eraseFromParent();
}

/// Defines a function, whose signature follows the host's conventions, by one that takes the address of its result
/// and of a structure of its arguments.
void definePacked(Function& function, const Function& packed) {
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  auto* layout = llvm::StructType::get(function.getContext(), function.getFunctionType()->params());
  llvm::Value* arguments = newLocal(builder, layout);
  llvm::Value* result = newLocal(builder, function.getReturnType());
  for (llvm::Argument& argument : function.args())
    builder.CreateStore(&argument, builder.CreateStructGEP(layout, arguments, argument.getArgNo()));
  builder.CreateCall(declare(*function.getParent(), packed), {result, arguments});
  builder.CreateRet(builder.CreateLoad(function.getReturnType(), result));
}

void defineConstant(llvm::Module& module, StringRef name, unsigned value) {
  if (llvm::GlobalVariable* variable = module.getGlobalVariable(name)) {
    variable->setInitializer(llvm::ConstantInt::get(variable->getValueType(), value));
    variable->setLinkage(llvm::GlobalValue::InternalLinkage);
    variable->setExternallyInitialized(false);
  }
}

/// The vendors' names for a function such as `sin`, `sinf` or `fast_sinf`, the best first.
std::vector<std::string> vendorNames(StringRef name, bool isDouble) {
  const bool isFast = name.consume_front("fast_");
  std::vector<std::string> names;
  const std::string bare = (!isDouble && name.ends_with("f") ? name.drop_back() : name).str();
  for (const std::string& stem : {name.str(), bare}) {
    const std::string nvidia = stem + (isDouble ? "" : "f");
    const std::string amd = (stem == "powi" ? "pown" : stem) + (isDouble ? "_f64" : "_f32");
    if (isFast)
      names.insert(names.end(), {"__nv_fast_" + nvidia, "__ocml_native_" + amd});
    names.insert(names.end(), {"__nv_" + nvidia, "__ocml_" + amd});
  }
  for (const char* suffix : {"", "ll", "d"})
    names.push_back("__nv_" + name.str() + suffix);
  return names;
}

const Function* findVendorFunction(const DeviceLibraries& libraries, StringRef name, bool isDouble,
                                   llvm::function_ref<bool(const Function&)> fits) {
  for (const std::string& candidate : vendorNames(name, isDouble))
    if (const Function* function = libraries.find(candidate); function && fits(*function))
      return function;
  return nullptr;
}

/// `gpuls_rsqrt1_r4`, which takes its arguments by reference.
void defineCudaIntrinsic(Function& function, const DeviceLibraries& libraries) {
  llvm::SmallVector<StringRef> parts;
  if (!llvm::Regex("^gpuls_(.+)[0-9]_([ir][48])$").match(function.getName(), &parts))
    return;
  llvm::IRBuilder<> builder(function.getContext());
  const unsigned bits = parts[2].ends_with("8") ? 64 : 32;
  const Function* vendor = findVendorFunction(libraries, parts[1], bits == 64, [&](const Function& candidate) {
    return candidate.getReturnType() == function.getReturnType() && candidate.arg_size() == function.arg_size() &&
           candidate.getArg(0)->getType()->getPrimitiveSizeInBits() == bits;
  });
  if (!vendor)
    return;
  builder.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::SmallVector<llvm::Value*> arguments;
  for (const auto [address, type] : llvm::zip(function.args(), vendor->getFunctionType()->params()))
    arguments.push_back(type->isPointerTy() ? builder.CreateAddrSpaceCast(&address, type)
                                            : builder.CreateLoad(type, &address));
  llvm::Value* result = builder.CreateCall(declare(*function.getParent(), *vendor), arguments);
  builder.CreateRet(function.getReturnType()->isVoidTy() ? nullptr : result);
}

/// Whether the code generators lack an instruction sequence for it.
bool needsLibrary(const llvm::CallInst& call) {
  using namespace llvm::Intrinsic;
  constexpr ID lacking[] = {sin,  cos, tan,  asin,  acos, atan, atan2, sinh, cosh,
                            tanh, exp, exp2, exp10, log,  log2, log10, pow,  ldexp};
  if (call.getIntrinsicID() == powi)
    return !llvm::isa<llvm::Constant>(call.getArgOperand(1));
  return !call.getCalledFunction()->isIntrinsic() || llvm::is_contained(lacking, call.getIntrinsicID());
}

/// Half precision is computed in single.
llvm::Value* callVendor(llvm::CallInst& call, StringRef name, const DeviceLibraries& libraries) {
  llvm::IRBuilder<> builder(&call);
  const auto widened = [&](llvm::Type* type) { return type->isHalfTy() ? builder.getFloatTy() : type; };
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : call.args())
    types.push_back(widened(argument->getType()));
  auto* type = llvm::FunctionType::get(widened(call.getType()), types, false);
  const Function* vendor =
      findVendorFunction(libraries, name, llvm::is_contained(type->subtypes(), builder.getDoubleTy()),
                         [type](const Function& candidate) { return candidate.getFunctionType() == type; });
  if (!vendor)
    return nullptr;
  llvm::SmallVector<llvm::Value*> arguments;
  for (llvm::Value* argument : call.args())
    arguments.push_back(argument->getType()->isHalfTy() ? builder.CreateFPExt(argument, builder.getFloatTy())
                                                        : argument);
  llvm::Value* result = builder.CreateCall(declare(*call.getModule(), *vendor), arguments);
  return call.getType()->isHalfTy() ? builder.CreateFPTrunc(result, call.getType()) : result;
}

llvm::Value* replacementFor(llvm::CallInst& call, const DeviceLibraries& libraries) {
  llvm::IRBuilder<> builder(&call);
  const llvm::Intrinsic::ID id = call.getIntrinsicID();
  if (id == llvm::Intrinsic::lround || id == llvm::Intrinsic::llround)
    return builder.CreateFPToSI(builder.CreateUnaryIntrinsic(llvm::Intrinsic::round, call.getArgOperand(0)),
                                call.getType());
  if (const auto* power =
          id == llvm::Intrinsic::pow ? llvm::dyn_cast<llvm::ConstantFP>(call.getArgOperand(1)) : nullptr;
      power && power->isExactlyValue(2))
    return builder.CreateFMulFMF(call.getArgOperand(0), call.getArgOperand(0), &call);
  StringRef name = call.getCalledFunction()->getName();
  name.consume_front("llvm.");
  return needsLibrary(call) ? callVendor(call, name.split('.').first, libraries) : nullptr;
}

} // namespace

void linkOwnLibrary(Function& kernel, const gpu::Target& target) {
  llvm::Module& module = *kernel.getParent();
  const EmbeddedFile& file = deviceLibraryFiles()[target.isNvidia() ? 0 : 1];
  DeviceLibraries library(module.getContext(), llvm::MemoryBufferRef(file.text, file.name));
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals()))
    if (const Function* reader = library.find((variable.getName().rsplit('E').second + "_read").str()))
      readIntoLocals(variable, *reader);
  for (Function& function : module)
    if (const Function* packed = library.find((function.getName() + "_packed").str()); packed && function.empty())
      definePacked(function, *packed);
  library.linkInto(kernel);

  defineConstant(module, "gpuls_sm", target.isNvidia() ? target.version : 0);
  defineConstant(module, "gpuls_lanes", target.lanes);
}

void useVendorMaths(llvm::Module& module, const DeviceLibraries& libraries) {
  for (Function& function : module) {
    if (function.isDeclaration())
      defineCudaIntrinsic(function, libraries);
    if (!function.isDeclaration() || function.getName().starts_with("__"))
      continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users()))
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user); call && call->getCalledFunction() == &function)
        if (llvm::Value* replacement = replacementFor(*call, libraries)) {
          call->replaceAllUsesWith(replacement);
          call->eraseFromParent();
        }
  }
}

} // namespace gpuls::worker
