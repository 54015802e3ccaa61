#include "analysis/hip/facts/program.h"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>

namespace gpuls::hip {
namespace {

void addDefinition(const Decl* declaration, FunctionSet& functions) {
  const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
  if (const FunctionDecl* definition = nullptr; function && function->getBody(definition))
    functions.insert(definition);
}

/// What an object of the class may call unasked: its destructor, and through its table the virtual functions.
void addImplicitMembers(const CXXRecordDecl& record, FunctionSet& functions) {
  addDefinition(record.getDestructor(), functions);
  if (record.isDynamicClass())
    for (const CXXMethodDecl* method : record.methods())
      if (method->isVirtual())
        addDefinition(method, functions);
}

void addFunctionsNamed(const Stmt* node, FunctionSet& functions) {
  if (const auto* reference = dyn_cast_or_null<DeclRefExpr>(node))
    addDefinition(reference->getDecl(), functions);
  else if (node)
    for (const Stmt* child : node->children())
      addFunctionsNamed(child, functions);
}

} // namespace

Program::Program(const Tree& tree)
    : tree(tree), ast(tree.ast()), places(tree.places()), values(ast, tree.pass.target->lanes) {
  for (const Decl* declaration : tree.usersDeclarations)
    collect(declaration);
}

void Program::collect(const Decl* declaration) {
  if (!declaration || !collected_.insert(declaration).second)
    return;
  if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    if (function->isImplicit() || !function->doesThisDeclarationHaveABody() || !function->getBody() ||
        !places.isUsers(function->getLocation()))
      return;
    definitions_.insert(function);
    if (!function->isDependentContext()) {
      functions_.insert(function);
      collectInside(function->getBody());
    }
  } else if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration)) {
    collect(pattern->getTemplatedDecl());
    for (const FunctionDecl* instance : pattern->specializations())
      collect(instance);
  } else if (const auto* classPattern = dyn_cast<ClassTemplateDecl>(declaration)) {
    collect(classPattern->getTemplatedDecl());
    for (const Decl* instance : classPattern->specializations())
      collect(instance);
  } else if (const auto* befriended = dyn_cast<FriendDecl>(declaration)) {
    collect(befriended->getFriendDecl());
  } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
    if (variable->isFileVarDecl())
      globals_.insert(variable);
    collectInside(variable->getInit());
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
    for (const Decl* member : cast<DeclContext>(declaration)->decls())
      collect(member);
  }
}

void Program::collectInside(const Stmt* node) {
  if (!node)
    return;
  if (const auto* lambda = dyn_cast<LambdaExpr>(node)) {
    collect(lambda->getLambdaClass());
    return;
  }
  if (const auto* declarations = dyn_cast<DeclStmt>(node))
    for (const Decl* declaration : declarations->decls())
      if (isa<CXXRecordDecl>(declaration))
        collect(declaration);
  for (const Stmt* child : node->children())
    collectInside(child);
}

const Body& Program::bodyOf(const FunctionDecl& definition) {
  if (const auto known = bodies_.find(&definition); known != bodies_.end())
    return *known->second;
  std::unique_ptr<Body> body(new Body{.function = definition, .parents = ParentMap(definition.getBody())});
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&definition))
    for (const CXXCtorInitializer* initialiser : constructor->inits()) {
      body->parents.addStmt(initialiser->getInit());
      addNodes(initialiser->getInit(), *body);
    }
  addNodes(definition.getBody(), *body);
  return *(bodies_[&definition] = std::move(body));
}

void Program::addNodes(const Stmt* node, Body& body) {
  if (!node)
    return;
  body.nodes.push_back(node);
  addCallees(*node, body);
  for (const Stmt* child : liveChildren(*node))
    addNodes(child, body);
}

void Program::addCallees(const Stmt& node, Body& body) {
  if (const auto* reference = dyn_cast<DeclRefExpr>(&node)) {
    addDefinition(reference->getDecl(), body.callees);
    // A table of function pointers.
    if (const auto* variable = dyn_cast<VarDecl>(reference->getDecl());
        variable && variable->isFileVarDecl() && places.isUsers(variable->getLocation()))
      addFunctionsNamed(variable->getAnyInitializer(), body.callees);
  } else if (const auto* member = dyn_cast<MemberExpr>(&node)) {
    addDefinition(member->getMemberDecl(), body.callees);
  } else if (const auto* construct = dyn_cast<CXXConstructExpr>(&node)) {
    addDefinition(construct->getConstructor(), body.callees);
    addImplicitMembers(*construct->getConstructor()->getParent(), body.callees);
  } else if (const auto* allocation = dyn_cast<CXXNewExpr>(&node)) {
    addDefinition(allocation->getOperatorNew(), body.callees);
  } else if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(&node)) {
    addFunctionsNamed(argument->getExpr(), body.callees);
  } else if (const auto* initialiser = dyn_cast<CXXDefaultInitExpr>(&node)) {
    addFunctionsNamed(initialiser->getExpr(), body.callees);
  }
}

const FunctionSet& Program::reachedFrom(const FunctionDecl& definition) {
  std::unique_ptr<FunctionSet>& reached = reached_[&definition];
  if (reached)
    return *reached;
  reached = std::make_unique<FunctionSet>();
  reached->insert(&definition);
  for (size_t next = 0; next < reached->size(); ++next)
    for (const FunctionDecl* callee : bodyOf(*(*reached)[next]).callees)
      if (!isKernel(*callee))
        reached->insert(callee);
  return *reached;
}

std::vector<const FunctionDecl*> Program::kernelsReaching(const FunctionDecl& definition) {
  std::vector<const FunctionDecl*> found;
  for (const FunctionDecl* kernel : kernels())
    if (reachedFrom(*kernel).contains(&definition))
      found.push_back(kernel);
  return found;
}

bool Program::runsOnHostOnly(const FunctionDecl& definition) {
  if (!mayRunOnDevice(definition))
    return true;
  if (!isLambda(definition) || !kernelsReaching(definition).empty())
    return false;
  return llvm::any_of(functions_, [&](const FunctionDecl* caller) {
    return !mayRunOnDevice(*caller) && reachedFrom(*caller).contains(&definition);
  });
}

} // namespace gpuls::hip
