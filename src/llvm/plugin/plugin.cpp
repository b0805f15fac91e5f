// A pass plugin that tells refines, on standard error, what each pass changed. It changes nothing itself,
// except that it names the globals and types that have no name. records.rs describes what it sends.
//
// No pass is taken at its word: what it could reach is printed and compared. Whatever it changed beyond
// that is found when the pipeline returns to the level of the module.

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypeFinder.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Passes/PassBuilder.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#include <string>
#include <utility>
#include <vector>

using namespace llvm;

namespace {

void send(StringRef Kind, std::initializer_list<StringRef> Fields) {
  std::string Record = "\n*** refines " + Kind.str();
  for (StringRef Field : Fields)
    Record += " " + std::to_string(Field.size());
  Record += "\n";
  for (StringRef Field : Fields)
    Record.append(Field.begin(), Field.end());
  errs() << Record;
}

std::string print(const Module &M) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out.SetBufferSize(4096);
  M.print(Out, nullptr);
  Out.flush();
  return Text;
}

// A module in which to print one global, in time that does not depend on the size of its own module.
// What the global refers to stays where it is, and is printed by name.
struct Scratch : Module {
  explicit Scratch(const Module &M) : Module("", M.getContext()) { setDataLayout(M.getDataLayout()); }

  // Prints without the lists in which a compile unit names all its globals and types.
  std::string text(const Module &M) {
    std::vector<std::tuple<MDNode *, unsigned, Metadata *>> Lists;
    if (NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu"))
      for (MDNode *Unit : Units->operands())
        for (unsigned I = 0; I < Unit->getNumOperands(); ++I)
          if (Unit->isDistinct() && isa_and_nonnull<MDTuple>(Unit->getOperand(I).get())) {
            Lists.emplace_back(Unit, I, Unit->getOperand(I).get());
            Unit->replaceOperandWith(I, nullptr);
          }
    std::string Text = ::print(*this);
    for (auto [Unit, I, List] : Lists)
      Unit->replaceOperandWith(I, List);
    return Text;
  }
};

// A function is lent to the scratch module, since a copy would cost more. Any other global is copied.
std::string print(GlobalValue &G) {
  Module &M = *G.getParent();
  Scratch S(M);
  if (auto *F = dyn_cast<Function>(&G)) {
    auto Next = std::next(F->getIterator());
    S.getFunctionList().splice(S.end(), M.getFunctionList(), F->getIterator());
    std::string Text = S.text(M);
    M.getFunctionList().splice(Next, S.getFunctionList(), F->getIterator());
    return Text;
  }
  Type *Ty = G.getValueType();
  unsigned Space = G.getAddressSpace();
  if (auto *V = dyn_cast<GlobalVariable>(&G)) {
    Constant *Start = V->hasInitializer() ? V->getInitializer() : nullptr;
    auto *Copy = new GlobalVariable(S, Ty, V->isConstant(), G.getLinkage(), Start, G.getName(), nullptr,
                                    G.getThreadLocalMode(), Space);
    Copy->copyAttributesFrom(V);
    Copy->setComdat(V->getComdat());
    SmallVector<std::pair<unsigned, MDNode *>> Attachments;
    V->getAllMetadata(Attachments);
    for (auto [Kind, Node] : Attachments)
      Copy->addMetadata(Kind, *Node);
  } else if (auto *A = dyn_cast<GlobalAlias>(&G)) {
    GlobalAlias::create(Ty, Space, G.getLinkage(), G.getName(), A->getAliasee(), &S)->copyAttributesFrom(A);
  } else if (auto *I = dyn_cast<GlobalIFunc>(&G)) {
    GlobalIFunc::create(Ty, Space, G.getLinkage(), G.getName(), I->getResolver(), &S)->copyAttributesFrom(I);
  }
  return S.text(M);
}

// What a caller knows of a function without its body. A library function of the same name may differ.
std::string printDeclaration(const Function &F) {
  Scratch S(*F.getParent());
  Function *Copy =
      Function::Create(F.getFunctionType(), GlobalValue::ExternalLinkage, F.getAddressSpace(), F.getName(), &S);
  Copy->setAttributes(F.getAttributes());
  Copy->addFnAttr(Attribute::NoBuiltin);
  Copy->setCallingConv(F.getCallingConv());
  Copy->setUnnamedAddr(F.getUnnamedAddr());
  Copy->setAlignment(F.getAlign());
  return print(S);
}

// The target and the named metadata, which every part of the module needs.
std::string printPreamble(const Module &M) {
  Scratch S(M);
  S.setTargetTriple(M.getTargetTriple());
  for (const NamedMDNode &Named : M.named_metadata())
    if (Named.getName() != "llvm.dbg.cu")
      for (const MDNode *Node : Named.operands())
        S.getOrInsertNamedMetadata(Named.getName())->addOperand(const_cast<MDNode *>(Node));
  return S.text(M);
}

// The parts of a global that a pass on one of its users has reason to change. The inliner empties a callee
// that it has left without callers.
size_t summarise(const GlobalValue &G) {
  hash_code Hash = hash_combine(&G, G.hasName(), G.getLinkage(), G.getUnnamedAddr());
  if (auto *F = dyn_cast<Function>(&G))
    return hash_combine(Hash, F->getAttributes().getRawPointer(), F->getCallingConv(), F->empty(),
                        !F->empty() && !F->front().empty() && isa<UnreachableInst>(F->front().front()));
  if (auto *V = dyn_cast<GlobalVariable>(&G))
    return hash_combine(Hash, V->getAlign().valueOrOne().value(), V->isConstant(),
                        V->hasInitializer() ? V->getInitializer() : nullptr);
  return Hash;
}

void addGlobalsIn(User &U, SmallPtrSetImpl<Constant *> &Seen, SetVector<GlobalValue *> &Found) {
  for (Value *Operand : U.operand_values())
    if (auto *G = dyn_cast_or_null<GlobalValue>(Operand))
      Found.insert(G);
    else if (auto *C = dyn_cast_or_null<Constant>(Operand); C && C->getNumOperands() && Seen.insert(C).second)
      addGlobalsIn(*C, Seen, Found);
}

// One run of a pass, or of a manager of passes.
struct Run {
  enum { OnOther, OnModule, OnComponent, OnFunction } Level = OnOther;
  std::string Pass;
  // The functions that it may change. They go by name, as it may also delete or replace them.
  std::vector<std::string> Functions;
  bool IsManager = false;
};

class Observer {
public:
  void before(StringRef Pass, Any IR) {
    if (!Runs.empty())
      Runs.back().IsManager = true;
    Run R = describe(IR);
    R.Pass = Pass.str();
    if (R.Level == Run::OnModule || (R.Level != Run::OnOther && Whole.empty()))
      catchUp();
    if (R.Level > Run::OnModule && AreGlobalsStale) {
      // A pass that runs others may have changed the module itself.
      if (!Runs.empty())
        afterModulePass(Runs.front());
      sendAllGlobals();
      send("step", {"", ""});
      AreGlobalsStale = false;
    }
    send("running", {Pass, subject(R)});
    Runs.push_back(std::move(R));
  }

  void after() {
    Run R = std::move(Runs.back());
    Runs.pop_back();
    if (R.Level == Run::OnModule)
      IsWholeStale ? catchUp() : afterModulePass(R);
    else if (R.Level != Run::OnOther && !R.IsManager)
      afterLocalPass(R);
  }

private:
  // What refines knows of a global.
  struct Sent {
    std::string Text;
    size_t Summary = 0;
  };

  Module *M = nullptr;
  std::vector<Run> Runs;
  StringMap<Sent> Globals;
  // The summaries at the last step, in the order of the module.
  std::vector<size_t> Summaries;
  // The module as it was last printed whole, and whether refines has been given that text last.
  std::string Whole;
  bool IsWholeSent = false, IsWholeStale = true, AreGlobalsStale = true;
  unsigned NextGlobal = 0, NextType = 0;

  static StringRef subject(const Run &R) {
    return R.Level == Run::OnFunction ? StringRef(R.Functions.front()) : StringRef();
  }

  Run describe(Any &IR) {
    Run R;
    auto Add = [&](const Function &F) {
      M = const_cast<Module *>(F.getParent());
      if (!F.hasName())
        nameGlobals();
      R.Functions.push_back(F.getName().str());
    };
    if (auto *Whole = any_cast<const Module *>(&IR)) {
      R.Level = Run::OnModule;
      M = const_cast<Module *>(*Whole);
    } else if (auto *F = any_cast<const Function *>(&IR)) {
      R.Level = Run::OnFunction;
      Add(**F);
    } else if (auto *L = any_cast<const Loop *>(&IR)) {
      R.Level = Run::OnFunction;
      Add(*(*L)->getHeader()->getParent());
    } else if (auto *Component = any_cast<const LazyCallGraph::SCC *>(&IR)) {
      R.Level = Run::OnComponent;
      for (LazyCallGraph::Node &Node : **Component) {
        Function &F = Node.getFunction();
        Add(F);
        // A pass that changes a signature changes the callers too.
        if (F.hasLocalLinkage())
          for (User *U : F.users())
            if (auto *Call = dyn_cast<CallBase>(U))
              Add(*Call->getFunction());
      }
      llvm::sort(R.Functions);
      R.Functions.erase(std::unique(R.Functions.begin(), R.Functions.end()), R.Functions.end());
    }
    return R;
  }

  // Prints the whole module again, and reports what passes have changed beyond their reach.
  void catchUp() {
    if (!IsWholeStale)
      return;
    if (!AreGlobalsStale && sendAllGlobals())
      send("stray", {});
    bool IsStart = Whole.empty();
    Whole = printWhole();
    if (IsStart)
      send("module", {"", Whole});
    IsWholeSent = IsStart;
    IsWholeStale = false;
  }

  void afterModulePass(const Run &R) {
    std::string Text = printWhole();
    if (Text == Whole)
      return;
    if (!IsWholeSent)
      send("module", {"", Whole});
    Whole = std::move(Text);
    send("module", {R.Pass, Whole});
    IsWholeSent = AreGlobalsStale = true;
  }

  void afterLocalPass(const Run &R) {
    IsWholeStale = true;
    bool IsChanged = false;
    SetVector<GlobalValue *> Used;
    SmallPtrSet<Constant *, 16> Seen;
    for (const std::string &Name : R.Functions) {
      Function *F = M->getFunction(Name);
      IsChanged |= !F || sendIfChanged(*F);
      if (F)
        for (Instruction &I : instructions(*F))
          addGlobalsIn(I, Seen, Used);
    }
    for (GlobalValue *G : Used)
      IsChanged |= sendIfSummaryChanged(*G);
    if (!IsChanged)
      return;
    sendChangedSummaries();
    sendDeleted();
    send("step", {R.Pass, subject(R)});
  }

  // Looking a global up by name costs far more than finding it in the place that it had last time.
  void sendChangedSummaries() {
    std::vector<GlobalValue *> Moved;
    size_t Place = 0;
    auto Scan = [&](auto &&List) {
      for (GlobalValue &G : List) {
        if (Place == Summaries.size())
          Summaries.push_back(0);
        size_t Summary = summarise(G);
        if (std::exchange(Summaries[Place++], Summary) != Summary)
          Moved.push_back(&G);
      }
    };
    Scan(M->functions());
    Scan(M->globals());
    Scan(M->aliases());
    Scan(M->ifuncs());
    Summaries.resize(Place);
    for (GlobalValue *G : Moved)
      sendIfSummaryChanged(*G);
  }

  bool sendAllGlobals() {
    nameGlobals();
    Summaries.clear();
    send("preamble", {printPreamble(*M)});
    bool IsChanged = false;
    for (GlobalValue &G : M->global_values())
      IsChanged |= sendIfChanged(G);
    return sendDeleted() || IsChanged;
  }

  // Every global of the module must have been sent.
  bool sendDeleted() {
    if (Globals.size() == M->getValueSymbolTable().size())
      return false;
    std::vector<std::string> Deleted;
    for (auto &Entry : Globals)
      if (!M->getNamedValue(Entry.getKey()))
        Deleted.push_back(Entry.getKey().str());
    for (const std::string &Name : Deleted) {
      send("deleted", {Name});
      Globals.erase(Name);
    }
    return !Deleted.empty();
  }

  bool sendIfSummaryChanged(GlobalValue &G) {
    auto Known = Globals.find(G.getName());
    return (Known == Globals.end() || Known->second.Summary != summarise(G)) && sendIfChanged(G);
  }

  bool sendIfChanged(GlobalValue &G) {
    if (!G.hasName())
      nameGlobals();
    Sent &Known = Globals[G.getName()];
    Known.Summary = summarise(G);
    std::string Text = print(G);
    if (Text == Known.Text)
      return false;
    if (StringRef(Text).contains("<badref>") || hasNumberedType(Text)) {
      nameGlobals();
      nameTypes();
      Text = print(G);
    }
    Known.Text = std::move(Text);
    auto *F = dyn_cast<Function>(&G);
    std::string Declaration = F && !F->isDeclaration() ? printDeclaration(*F) : "";
    std::string Space = G.hasLocalLinkage() ? std::to_string(G.getAddressSpace()) : "";
    send("global", {G.getName(), Known.Text, Declaration, Space});
    return true;
  }

  std::string printWhole() {
    nameGlobals();
    std::string Text = print(*M);
    if (!hasNumberedType(Text))
      return Text;
    nameTypes();
    return print(*M);
  }

  static bool hasNumberedType(StringRef Text) { return Text.contains("\n%0 = type"); }

  // A number would depend on what else is printed.
  void nameGlobals() {
    auto Name = [&](auto &&List) {
      for (GlobalValue &G : List)
        if (!G.hasName())
          G.setName(Twine(NextGlobal++));
    };
    Name(M->globals());
    Name(M->aliases());
    Name(M->ifuncs());
    Name(M->functions());
  }

  void nameTypes() {
    TypeFinder Types;
    Types.run(*M, /*onlyNamed=*/false);
    for (StructType *Ty : Types)
      if (!Ty->isLiteral() && !Ty->hasName())
        Ty->setName("unnamed." + std::to_string(NextType++));
  }
};

void observe(PassBuilder &Builder) {
  PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return;
  auto O = std::make_shared<Observer>();
  Callbacks->registerBeforeNonSkippedPassCallback([O](StringRef Pass, Any IR) { O->before(Pass, IR); });
  Callbacks->registerAfterPassCallback([O](StringRef, Any, const PreservedAnalyses &) { O->after(); });
  Callbacks->registerAfterPassInvalidatedCallback([O](StringRef, const PreservedAnalyses &) { O->after(); });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "refines", "1", observe};
}
