#include "analysis/fortran/ide/keywords.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

using Place = CompletionPlace;

enum class Needs : uint8_t { Nothing, Host, Cuda, CudaHost, Device };

struct Words {
  Place place;
  Needs needs;
  llvm::StringLiteral list;
};

constexpr Words words[] = {
    {Place::StatementStart, Needs::Nothing,
     "abstract interface,allocate,associate,block,call,case,case default,character,class,class default,class is,"
     "complex,contains,continue,cycle,deallocate,do,do concurrent,do while,double precision,elemental,else,else if,"
     "end,enum,enumerator,exit,external,final,function,generic,if,implicit none,import,integer,interface,logical,"
     "module,module procedure,nullify,print,private,procedure,program,public,pure,real,recursive,return,"
     "select case,select type,stop,submodule,subroutine,type,type is,use,where,write"},
    {Place::StatementStart, Needs::Host, "backspace,close,error stop,flush,inquire,namelist,open,read,rewind,save"},
    {Place::StatementStart, Needs::Cuda, "attributes"},
    {Place::Guarded, Needs::Nothing,
     "allocate,call,continue,cycle,deallocate,exit,nullify,print,return,stop,then,write"},
    {Place::Guarded, Needs::Host, "backspace,close,error stop,flush,inquire,open,read,rewind"},
    {Place::Then, Needs::Nothing, "then"},
    {Place::AfterElse, Needs::Nothing, "if,where"},
    {Place::AfterImplicit, Needs::Nothing, "none"},
    {Place::Header, Needs::Nothing,
     "character,complex,double precision,elemental,function,integer,logical,pure,real,recursive,subroutine,type"},
    {Place::Header, Needs::Cuda, "attributes"},
    {Place::Attribute, Needs::Nothing,
     "abstract,allocatable,asynchronous,bind(c),contiguous,deferred,dimension,extends,external,intent(in),"
     "intent(inout),intent(out),non_overridable,nopass,optional,parameter,pass,pointer,private,protected,public,"
     "save,target,value,volatile"},
    {Place::Attribute, Needs::Cuda, "device"},
    {Place::Attribute, Needs::CudaHost, "constant,managed,pinned,texture,unified"},
    {Place::Attribute, Needs::Device, "shared"},
    {Place::CudaAttribute, Needs::Nothing, "constant,device,global,grid_global,host,managed,pinned,shared"},
    {Place::Intent, Needs::Nothing, "in,inout,out"},
    {Place::CufStart, Needs::Nothing, "kernel do"},
    {Place::CufLoop, Needs::Nothing, "do"},
    {Place::CufClause, Needs::Nothing, "reduce,reduction"},
};

struct Snippet {
  /// What its text is.
  Statements kind;
  Needs needs;
  llvm::StringLiteral label;
  llvm::StringLiteral text;
};

constexpr Snippet snippets[] = {
    {Statements::Construct, Needs::Nothing, "do ... end do", "do ${1:i} = ${2:1}, ${3:n}\n\t$0\nend do"},
    {Statements::Construct, Needs::Nothing, "if ... end if", "if (${1:condition}) then\n\t$0\nend if"},
    {Statements::Construct, Needs::Nothing, "select case ... end select",
     "select case (${1:value})\ncase (${2:1})\n\t$0\nend select"},
    {Statements::Procedure, Needs::Nothing, "subroutine ... end subroutine",
     "subroutine ${1:name}($2)\n\t$0\nend subroutine ${1:name}"},
    {Statements::Procedure, Needs::Nothing, "function ... end function",
     "function ${1:name}($2) result(${3:answer})\n\t$0\nend function ${1:name}"},
    {Statements::Unit, Needs::Nothing, "module ... end module",
     "module ${1:name}\n\timplicit none\n\t$0\nend module ${1:name}"},
    {Statements::Unit, Needs::Nothing, "program ... end program",
     "program ${1:name}\n\timplicit none\n\t$0\nend program ${1:name}"},
    {Statements::Declaration, Needs::Nothing, "type ... end type", "type :: ${1:name}\n\t$0\nend type ${1:name}"},
    {Statements::Kernel, Needs::Cuda, "kernel1d",
     "attributes(global) subroutine ${1:name}(${2:a}, ${3:n})\n\tinteger, value :: ${3:n}\n"
     "\t${4:real} :: ${2:a}(${3:n})\n\tinteger :: i\n\n\ti = (blockIdx%x - 1) * blockDim%x + threadIdx%x\n"
     "\tif (i > ${3:n}) return\n\t$0\nend subroutine ${1:name}"},
    {Statements::Construct, Needs::Device, "gridstride",
     "do ${1:i} = (blockIdx%x - 1) * blockDim%x + threadIdx%x, ${2:n}, gridDim%x * blockDim%x\n\t$0\nend do"},
    {Statements::Construct, Needs::CudaHost, "cufloop",
     "!\\$cuf kernel do <<<*, *>>>\ndo ${1:i} = ${2:1}, ${3:n}\n\t$0\nend do"},
    {Statements::Action, Needs::CudaHost, "launch",
     "call ${1:kernel}<<<(${2:n} + ${3:256} - 1) / ${3:256}, ${3:256}>>>($0)"},
    {Statements::Action, Needs::Device, "thread index",
     "${1:i} = (blockIdx%${2:x} - 1) * blockDim%${2:x} + threadIdx%${2:x}"},
};

bool isMet(Needs needs, bool cuda, Space space) {
  switch (needs) {
  case Needs::Nothing: return true;
  case Needs::Host: return !runsOnDevice(space);
  case Needs::Cuda: return cuda;
  case Needs::CudaHost: return cuda && !runsOnDevice(space);
  case Needs::Device: return runsOnDevice(space);
  }
  return false;
}

} // namespace

std::vector<Completion> keywordsAt(CompletionPlace place, bool cuda, Space space) {
  std::vector<Completion> items;
  for (const Words& group : words)
    if (group.place == place && isMet(group.needs, cuda, space))
      for (const llvm::StringRef word : llvm::split(group.list, ','))
        items.push_back({word.str(), EntityKind::Keyword});
  return items;
}

std::vector<Completion> snippetsAt(CompletionPlace place, Statements allowed, bool cuda, Space space) {
  if (place == Place::Guarded || place == Place::Subroutine)
    allowed = Statements::Action;
  else if (place != Place::StatementStart)
    return {};
  std::vector<Completion> items;
  for (const Snippet& snippet : snippets)
    if (llvm::StringRef text = snippet.text; (allowed & snippet.kind) != Statements::None &&
                                             isMet(snippet.needs, cuda, space) &&
                                             (place != Place::Subroutine || text.consume_front("call ")))
      items.push_back({.label = snippet.label.str(), .kind = EntityKind::Snippet, .snippet = text.str()});
  return items;
}

} // namespace gpuls::fortran
