#include "Frontend/Cxx/Functors.h"

#include "Frontend/Cxx/LambdaUses.h"
#include "Frontend/Cxx/LocalTypes.h"
#include "Frontend/Functions/Libraries.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Lexer.h"

namespace acc2cuda::frontend {

using namespace clang;

static std::string inBrackets(const char *Start, ArrayRef<std::string> Items) {
  return Items.empty() ? "" : Start + llvm::join(Items, ", ") + "> ";
}

namespace {

class Converter {
public:
  Converter(const CXXRecordDecl &Closure, LambdaUses Found, Unit &Source)
      : Closure(Closure), Uses(std::move(Found)), Code(*Uses.Code), Source(Source),
        Ast(*Source.Ast), Text(Source.Text) {}

  /// Returns what stands in the way, or null.
  const char *run() {
    findPlace();
    if (Problem || needsExpansion())
      return Problem;
    addObject();
    for (const LambdaCapture &Capture : Code.explicit_captures())
      if (Capture.capturesVariable())
        Uses.Locals[Capture.getCapturedVar()] = true;
    for (const auto &[Named, IsEvaluated] : Uses.Locals)
      addLocal(*Named, IsEvaluated);
    addTemplateParameters();
    addUsingDeclarations();
    const std::string Call = callOperator();
    if (!Problem && !AwaitsType)
      write(Call);
    return Problem;
  }

private:
  std::string original(SourceRange Range) const { return Text.original(Text.bytesOf(Range)).str(); }

  ArrayRef<Token> tokensOf(SourceRange Range) const {
    const auto At = [&](SourceLocation Where) {
      return llvm::find_if(Text.tokens(),
                           [&](const Token &Seen) { return Seen.getLocation() == Where; });
    };
    return {At(Range.getBegin()), At(Range.getEnd()) + 1};
  }

  void findPlace() {
    Scope = Code.getLambdaClass()->getDeclContext();
    while (isLambdaCallOperator(Scope))
      Scope = Scope->getParent()->getParent();
    Home = dyn_cast<FunctionDecl>(Scope);
    Scope = Home ? Home->getLexicalDeclContext() : Scope;
    for (const Decl *Item : Scope->decls())
      if (!Item->isImplicit() && Item->getEndLoc().isValid() &&
          Source.isBefore(Item->getBeginLoc(), Code.getBeginLoc()) &&
          !Source.isBefore(Item->getEndLoc(), Code.getBeginLoc()) &&
          Source.isBefore(Item->getBeginLoc(), Place.isValid() ? Place : Code.getBeginLoc()))
        Place = Item->getBeginLoc();
    if (const auto *Linkage = dyn_cast<LinkageSpecDecl>(Scope); Linkage && !Linkage->hasBraces())
      Place = Linkage->getBeginLoc();
    if (Place.isInvalid() || cast<Decl>(Scope)->getParentFunctionOrMethod() ||
        (!Home && Scope->isRecord())) {
      Problem = "it is in a local class or in a member's initialiser";
      return;
    }
    // Attributes in `[[ ]]` are not in the declaration's range.
    int Open = 0;
    for (const Token &Seen :
         llvm::reverse(ArrayRef(Text.tokens().begin(), tokensOf(Place).begin()))) {
      if (Open == 0 && !Seen.is(tok::r_square))
        break;
      Open += Seen.is(tok::r_square) - Seen.is(tok::l_square);
      Place = Seen.getLocation();
    }
    if (Home && Home->isFirstDecl() && !Scope->isRecord() && Uses.Functions.count(Home) != 0)
      Problem = "it calls its own function";
  }

  /// A macro may stand for the captures, as in `#define LAMBDA [=]`.
  bool needsExpansion() {
    const SourceManager &Sources = Text.sources();
    const SourceRange Captures = Code.getIntroducerRange();
    std::vector<SourceLocation> Places{Code.getBody()->getBeginLoc(), Code.getEndLoc()};
    for (const SourceLocation Start : {Place, Captures.getBegin()})
      if (Start.isMacroID() && !Lexer::isAtStartOfMacroExpansion(Start, Sources, Ast.getLangOpts()))
        Places.push_back(Start);
    if (Text.endsInsideMacro(Captures.getEnd()) ||
        Code.explicit_capture_end() != Code.explicit_capture_begin())
      Places.push_back(Captures.getEnd());
    for (const Token &Seen : tokensOf({Captures.getEnd(), Code.getBody()->getBeginLoc()}))
      if (Seen.isOneOf(tok::kw_auto, tok::kw_mutable))
        Places.push_back(Seen.getLocation());
    llvm::append_range(Places, llvm::make_first_range(Uses.Objects));
    // The struct stands before the macros that its function defines.
    for (const MacroChange &Change : Source.MacroChanges) {
      if (!Source.isBefore(Place, Change.Where) || !Source.isBefore(Change.Where, Code.getEndLoc()))
        continue;
      for (const Token &Seen : tokensOf(Code.getSourceRange())) {
        Places.push_back(Seen.getLocation());
        if (Seen.getIdentifierInfo() == Change.Name ||
            Source.isBefore(Code.getBeginLoc(), Change.Where))
          Problem = "a macro changes in it, or has one of its names";
      }
    }
    return Problem || Source.Again.expandMacrosAt(Places);
  }

  void addObject() {
    const auto *Capture =
        llvm::find_if(Closure.captures(), std::mem_fn(&LambdaCapture::capturesThis));
    if (Capture == Closure.captures_end())
      return;
    const auto &Method = cast<CXXMethodDecl>(*Home);
    std::string Name = "self";
    while (llvm::any_of(tokensOf(Code.getSourceRange()), [&](const Token &Seen) {
      return Seen.is(tok::identifier) && Seen.getIdentifierInfo()->getName() == Name;
    }))
      Name += "_object";
    const std::string Class =
        (Method.isConst() ? "const " : "") + Method.getParent()->getNameAsString();
    // The class is not yet complete, which only a template can wait for.
    Members += Capture->getCaptureKind() == LCK_This
                   ? Class + " &" + Name + ";\n"
                   : parameterFor("type_of_" + Name, Class) + " " + Name + ";\n";
    Values.emplace_back("*this");
    Prologue += Uses.HasNestedLambda
                    ? " [[maybe_unused]] auto *const " + Name + " = &this->" + Name + ";"
                    : "";
    for (const auto &[Where, IsImplicit] : Uses.Objects) {
      FileRange Bytes = Text.bytesOf(Where);
      Bytes.End = IsImplicit ? Bytes.Begin : Bytes.End;
      if (Uses.HasNestedLambda)
        Edits.push_back({Bytes, Name + (IsImplicit ? "->" : "")});
      else
        Edits.push_back({Bytes, IsImplicit ? Name + "." : "(&" + Name + ")"});
    }
  }

  std::string parameterFor(const std::string &Name, const std::string &Argument) {
    Parameters.push_back("typename " + Name);
    Arguments.push_back(Argument);
    return Name;
  }

  bool canSpell(QualType Ty) const {
    return canName(Ty, Text.sources().getExpansionLoc(Place), Home ? *Home : *Scope);
  }

  /// nvcc takes no local type as a kernel's template argument. A lambda's turn comes with its call.
  void hoistTypeIn(QualType Ty) {
    const TagDecl *Local = localTypeIn(Ty);
    AwaitsType |= Local && hoistLocalType(*Local, Place, Source);
  }

  /// \p Trait and \p Operand give the type where the lambda stands.
  std::string declare(QualType Ty, const std::string &Name, bool IsReference, const char *Trait,
                      const std::string &Operand) {
    if (canSpell(Ty))
      return declareFully(IsReference ? Ast.getLValueReferenceType(Ty) : Ty, Name, Ast);
    NeedsTraits = true;
    hoistTypeIn(Ty);
    return parameterFor("type_of_" + Name, std::string("typename std::") + Trait + "<decltype(" +
                                               Operand + ")>::type") +
           (IsReference ? " &" : " ") + Name;
  }

  void addLocal(const NamedDecl &Named, bool IsEvaluated) {
    const std::string Name = Named.getNameAsString();
    const auto *Alias = dyn_cast<TypedefNameDecl>(&Named);
    const auto *Var = dyn_cast<VarDecl>(&Named);
    const APValue *Value =
        Var && !Var->getType()->isDependentType() ? constantValue(*Var) : nullptr;
    if (Alias && canSpell(Alias->getUnderlyingType())) {
      Members += "typedef " + declareFully(Alias->getUnderlyingType(), Name, Ast) + ";\n";
    } else if (isa<TypeDecl>(Named)) {
      hoistTypeIn(Ast.getTypeDeclType(cast<TypeDecl>(&Named)));
      parameterFor(Name, Name);
    } else if (const auto *Constant = dyn_cast<EnumConstantDecl>(&Named);
               Constant && !Named.getDeclContext()->isDependentContext() &&
               !cast<EnumDecl>(Named.getDeclContext())->hasNameForLinkage()) {
      Members += "enum { " + Name + " = " + literal(APValue(Constant->getInitVal())) + " };\n";
    } else if (Value && canSpell(Var->getType())) {
      Members +=
          "static constexpr " + declareFully(Var->getType().getUnqualifiedType(), Name, Ast) +
          " = " +
          (Var->getType()->isEnumeralType() ? "(" + declareFully(Var->getType(), "", Ast) + ")"
                                            : "") +
          literal(*Value) + ";\n";
    } else if (isa<EnumConstantDecl>(Named) || (Var && isWholeConstant(*Var))) {
      Parameters.push_back(parameterFor("type_of_" + Name, "decltype(" + Name + ")") + " " + Name);
      Arguments.push_back(Name);
    } else if (!IsEvaluated) {
      const QualType Ty = cast<ValueDecl>(Named).getType();
      Members +=
          "static " +
          (canSpell(Ty) ? declareFully(Ty, Name, Ast)
                        : parameterFor("type_of_" + Name, "decltype(" + Name + ")") + " " + Name) +
          ";\n";
    } else {
      addCapture(cast<ValueDecl>(Named));
    }
  }

  /// Whether the variable is a constant integer in the instance that the region calls.
  bool isWholeConstant(const VarDecl &Var) const {
    for (const DeclContext *Round = Closure.getParent(); !Round->isFileContext();
         Round = Round->getParent())
      for (const Decl *Item : Round->decls())
        if (const auto *Own = dyn_cast<VarDecl>(Item);
            Own && Own->getLocation() == Var.getLocation())
          return Own->getType()->isIntegralOrEnumerationType() && constantValue(*Own);
    return false;
  }

  /// The lambda round this one may have made the variable const.
  bool isConstHere(const ValueDecl &Var) const {
    return llvm::any_of(llvm::zip(Closure.captures(), Closure.fields()), [&](const auto &Item) {
      const auto &[Capture, Field] = Item;
      return Capture.capturesVariable() &&
             Capture.getCapturedVar()->getLocation() == Var.getLocation() &&
             Field->getType().getNonReferenceType().isConstant(Ast);
    });
  }

  /// Braces cannot copy an array whole.
  std::string elementsOf(const std::string &Name, QualType Ty) {
    const ConstantArrayType *Array = Ast.getAsConstantArrayType(Ty);
    constexpr std::uint64_t Most = 1024;
    if (Ty->isArrayType() && (!Array || Ast.getConstantArrayElementCount(Array) > Most))
      Problem = "it copies a long array";
    if (!Array || Problem)
      return Name;
    std::vector<std::string> Parts(Array->getZExtSize());
    for (const auto &[Position, Part] : llvm::enumerate(Parts))
      Part = elementsOf(Name + "[" + std::to_string(Position) + "]", Array->getElementType());
    return "{" + llvm::join(Parts, ", ") + "}";
  }

  void addCapture(const ValueDecl &Named) {
    const std::string Name = Named.getNameAsString();
    const auto *Var = dyn_cast<VarDecl>(&Named);
    const LambdaCapture *Stated = nullptr;
    for (const LambdaCapture &Capture : Code.explicit_captures())
      Stated = Capture.capturesVariable() && Capture.getCapturedVar() == &Named ? &Capture : Stated;
    const bool HasInit = Stated && Code.isInitCapture(Stated);
    const bool IsReference =
        Stated ? Stated->getCaptureKind() == LCK_ByRef
               : (Var && Var->isStaticLocal()) || Code.getCaptureDefault() == LCD_ByRef;
    QualType Ty = Named.getType().getNonReferenceType();
    if (Named.isParameterPack() || Ty->isVariablyModifiedType() ||
        (HasInit && Var->getInitStyle() != VarDecl::CInit))
      Problem = "it captures a pack, an array of variable length, or a value with no '='";
    const std::string Value = HasInit ? original(Var->getInit()->getSourceRange()) : Name;
    // A number that it only reads need not come back from the device.
    const bool IsOnlyRead = !HasInit && Ty->isScalarType() && Uses.Addressed.count(&Named) == 0 &&
                            Uses.Inspected.count(&Named) == 0;
    Members += declare(IsReference && (IsOnlyRead || isConstHere(Named)) ? Ty.withConst() : Ty,
                       Name, IsReference, HasInit && !IsReference ? "decay" : "remove_reference",
                       IsReference ? "(" + Value + ")" : Value) +
               ";\n";
    Values.push_back(IsReference ? Value : elementsOf(Value, Ty));
    // A lambda inside must capture the value, and not the struct.
    const bool IsHidden = Uses.Nested.count(&Named) != 0 || (HasInit && Uses.HasNestedLambda);
    Prologue += IsHidden ? " [[maybe_unused]] auto &" + Name + " = this->" + Name + ";" : "";
    if (Uses.Inspected.count(&Named) != 0 &&
        (IsHidden || IsReference != Named.getType()->isReferenceType()))
      Problem = "it takes the 'decltype' of what it captures";
  }

  void addTemplateParameters() {
    const FunctionTemplateDecl *Template = Home ? Home->getDescribedFunctionTemplate() : nullptr;
    if (!Template)
      return;
    std::set<const IdentifierInfo *> Words;
    const auto Note = [&](SourceRange Range) {
      for (const Token &Seen : tokensOf(Range))
        Words.insert(Seen.getIdentifierInfo());
    };
    Note({Code.getIntroducerRange().getEnd(), Code.getEndLoc()});
    std::vector<const NamedDecl *> Used;
    for (const NamedDecl *Item : llvm::reverse(*Template->getTemplateParameters())) {
      if (!Item->getIdentifier() || Words.count(Item->getIdentifier()) == 0)
        continue;
      Note({Item->getBeginLoc(), Item->getLocation()});
      Used.insert(Used.begin(), Item);
    }
    for (const NamedDecl *Item : Used) {
      if (Item->isParameterPack() && Item != Used.back())
        Problem = "it uses a pack that is not its template's last parameter";
      Parameters.push_back(original({Item->getBeginLoc(), Item->getLocation()}));
      Arguments.push_back(Item->getNameAsString() + (Item->isParameterPack() ? "..." : ""));
    }
  }

  void addUsingDeclarations() {
    std::string Lines;
    forEachNode(Home ? Home->getBody() : nullptr, [&](const Stmt &Block) {
      if (!isa<CompoundStmt>(Block) || Source.isBefore(Block.getEndLoc(), Code.getBeginLoc()))
        return;
      for (const Stmt *Node : Block.children())
        if (isa<DeclStmt>(Node) && Source.isBefore(Node->getEndLoc(), Code.getBeginLoc()) &&
            isa<UsingDecl, UsingDirectiveDecl, NamespaceAliasDecl, UnresolvedUsingValueDecl>(
                *cast<DeclStmt>(Node)->decl_begin()))
          Lines += " " + Text.spellingsOf(Node->getSourceRange());
    });
    Prologue.insert(0, Lines);
  }

  /// Before C++14 a function cannot deduce it.
  std::string resultType() const {
    const QualType Ty = Closure.getLambdaCallOperator()->getReturnType();
    return Ast.getLangOpts().CPlusPlus14 || Code.hasExplicitResultType() || !canSpell(Ty)
               ? ""
               : " -> " + declareFully(Ty, "", Ast);
  }

  std::string callOperator() {
    const CXXMethodDecl &Call = *Code.getCallOperator();
    const SourceLocation Brace = Code.getBody()->getBeginLoc();
    SourceLocation Last = Code.getIntroducerRange().getEnd();
    std::vector<std::string> Generic;
    for (const NamedDecl *Item : Code.getExplicitTemplateParameters()) {
      Generic.push_back(original(Item->getSourceRange()));
      Last = Code.getTemplateParameterList()->getRAngleLoc();
    }
    for (const ParmVarDecl *Parameter : Call.parameters())
      for (const Token &Seen : tokensOf(Parameter->getSourceRange()))
        if (Seen.is(tok::kw_auto)) {
          const std::string Name = "type_of_argument" + std::to_string(Generic.size() + 1);
          Generic.push_back((Parameter->isParameterPack() ? "typename... " : "typename ") + Name);
          Edits.push_back({Text.bytesOf(Seen.getLocation()), Name});
        }
    for (const Token &Seen : tokensOf({Last, Brace}))
      if (Seen.isOneOf(tok::kw_mutable, tok::kw_constexpr, tok::kw_static) &&
          Seen.getLocation().isFileID())
        Edits.push_back({Text.bytesOf(Seen.getLocation()), ""});
    const FileRange Body = Text.bytesOf(Code.getBody()->getSourceRange());
    const unsigned Start = Text.bytesOf(Last).End;
    const unsigned Rest = Code.hasExplicitParameters()
                              ? Text.bytesOf(Call.getFunctionTypeLoc().getRParenLoc()).End
                              : Start;
    const auto Part = [&](unsigned Begin, unsigned End) {
      return withChanges({Body.File, Begin, End}, Edits, Text);
    };
    return inBrackets("template <", Generic) + "auto operator()" +
           (Rest == Start ? "()" : Part(Start, Rest)) + (Code.isMutable() ? "" : " const") +
           Part(Rest, Body.Begin) + resultType() + (Prologue.empty() ? "" : "{" + Prologue + " ") +
           Part(Body.Begin, Body.End) + (Prologue.empty() ? "" : " }");
  }

  std::string freshName() const {
    const std::string Stem = (Home && Home->getIdentifier() ? Home->getNameAsString() + "_" : "") +
                             "lambda" +
                             std::to_string(Source.Report.locate(Code.getBeginLoc()).Line);
    std::string Name = Stem;
    for (int Number = 2; Ast.Idents.find(Name) != Ast.Idents.end(); ++Number)
      Name = Stem + "_" + std::to_string(Number);
    return Ast.Idents.get(Name).getName().str();
  }

  /// The label that was in force in the class before the struct.
  std::string accessAtPlace() const {
    AccessSpecifier Access = cast<RecordDecl>(Scope)->isClass() ? AS_private : AS_public;
    for (const Decl *Item : Scope->decls())
      if (isa<AccessSpecDecl>(Item) && Source.isBefore(Item->getLocation(), Place))
        Access = Item->getAccess();
    return getAccessSpelling(Access).str() + ":";
  }

  void write(const std::string &Call) {
    const auto Before = [&](SourceLocation Where, const std::string &New) {
      FileRange Bytes = Text.bytesOf(Where);
      Bytes.End = Bytes.Begin;
      return TextChange{Bytes, New};
    };
    const std::string Name = freshName();
    const std::string Head = inBrackets("template <", Parameters) + "struct ";
    const std::string Body = Name + " {\n" + StringRef(Members).rtrim().str() +
                             Source.Again.resumeAt(Code.getBeginLoc()) + Call + "\n};";
    std::vector<TextChange> Changes;
    std::string Definition;
    if (Scope->isRecord()) {
      Definition = "public:\n" + Head + Body + "\n" + accessAtPlace();
    } else if (const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Home)) {
      const SourceLocation End = Method->getParent()->getBraceRange().getEnd();
      if (Source.Again.expandMacrosAt(End))
        return;
      Changes.push_back(Before(End, "public: " + Head + Name + "; "));
      for (unsigned List = 0; List < Method->getNumTemplateParameterLists(); ++List)
        if (const TemplateParameterList &Own = *Method->getTemplateParameterList(List);
            Own.size() != 0)
          Definition += original(Own.getSourceRange()) + "\n";
      Definition += Head + original(Method->getQualifierLoc().getSourceRange()) + Body;
    } else {
      // Another file may have a function of the same name.
      Definition = "namespace {\n" + Head + Body + "\n}";
      for (const DeclContext *Space = Home ? Home->getDeclContext() : Scope;
           isa<NamespaceDecl>(Space) && !Space->Encloses(Scope); Space = Space->getParent())
        Definition = "namespace " + cast<NamespaceDecl>(Space)->getNameAsString() + " { " +
                     Definition + " }";
      if (Scope->isExternCContext() && cast<LinkageSpecDecl>(Scope)->hasBraces())
        Definition = "extern \"C++\" { " + Definition + " }";
    }
    Changes.push_back(Before(Place, Definition + Source.Again.resumeAt(Place)));
    Changes.push_back(
        Source.Again.keepingLines(Text.bytesOf(Code.getSourceRange()),
                                  Name + StringRef(inBrackets("<", Arguments)).rtrim().str() + "{" +
                                      llvm::join(Values, ", ") + "}"));
    Source.Again.change(Changes);
    if (NeedsTraits)
      Source.Again.addFlag("--include=type_traits");
  }

  /// As the region calls it, which may be in an instance.
  const CXXRecordDecl &Closure;
  LambdaUses Uses;
  const LambdaExpr &Code;
  Unit &Source;
  ASTContext &Ast;
  const SourceText &Text;

  /// The function round the lambda, if there is one, and the scope that holds its text.
  const FunctionDecl *Home = nullptr;
  const DeclContext *Scope = nullptr;
  SourceLocation Place;

  std::vector<std::string> Parameters, Arguments, Values;
  std::string Members, Prologue;
  std::vector<TextChange> Edits;
  bool NeedsTraits = false, AwaitsType = false;
  const char *Problem = nullptr;
};

} // namespace

void makeFunctor(const CXXRecordDecl &Closure, SourceLocation Call, Unit &Source) {
  if (!Source.Text.isUserCode(Closure.getLocation()) &&
      adoptLibraryOf(*Closure.getLambdaCallOperator(), Source))
    return;
  LambdaUses Uses = findUses(Closure, Source);
  if (const char *Problem =
          Uses.Code ? Converter(Closure, std::move(Uses), Source).run() : "it is the library's own")
    Source.Report.error(Call, "the lambda at line " +
                                  Twine(Source.Report.locate(Closure.getLocation()).Line) +
                                  " cannot go to the device, since " + Problem);
}

} // namespace acc2cuda::frontend
