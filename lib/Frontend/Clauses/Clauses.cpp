#include "Frontend/Clauses/Clauses.h"
#include "Frontend/Rewrites/Rewrites.h"

#include "Frontend/Cxx/Containers.h"
#include "Frontend/Cxx/Owners.h"
#include "IR/Operators.h"
#include "IR/Walk.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

ExprRef ClauseReader::expression(const Operand &Written) const {
  const Expr *Resolved = Written.Resolved;
  ir::Operation Node;
  Node.Pattern =
      ir::literalPattern(Written.IsQuoted ? Source.Text.tokensOf(Resolved->getSourceRange())
                                          : Source.Text.of(Resolved->getSourceRange()));
  Node.Binds = isa<BinaryOperator, ConditionalOperator>(Resolved->IgnoreImplicit())
                   ? ir::Expr::Loose
                   : ir::Expr::Primary;
  if (const std::optional<std::int64_t> Value = foldedValue(*Resolved, *Source.Ast)) {
    Node.Kind = ir::Expr::Constant;
    Node.Value = *Value;
  }
  return ir::make(std::move(Node));
}

ExprRef ClauseReader::integer(const Operand &Written) {
  if (!Written.Resolved->getType()->isIntegralOrUnscopedEnumerationType())
    Source.Report.error(Written.Resolved->getBeginLoc(), "expected an integer");
  return expression(Written);
}

ExprRef ClauseReader::hostValue(const Operand &Written, const char *Purpose) {
  if (ExprRef Value = integer(Written); Value->constant())
    return ir::constant(Value->Value);
  forEachNode(Written.Resolved, [&](const Stmt &Part) {
    const VarDecl *Var = isa<DeclRefExpr>(Part) ? variableIn(cast<Expr>(&Part)) : nullptr;
    if (!Var || !Names.isLocal(*Var))
      return;
    if (!Names.use(*Var, {})->IsOuter)
      Source.Report.error(Part.getBeginLoc(),
                          Twine(Purpose) + " must be known before the region starts");
    Names.respell(*Var, Part.getSourceRange());
  });
  return expression(Written);
}

ExprRef ClauseReader::size(const Operand &Written, StringRef ClauseName) {
  const ExprRef Value = hostValue(Written, "the size of a level");
  if (Value->constant().value_or(1) < 1)
    Source.Report.error(Written.Resolved->getBeginLoc(),
                        "the argument of '" + ClauseName + "' must be positive");
  return Value->constant()
             ? Value
             : ir::call(Code.Handle + ".positive", {ir::code(ir::quoted(ClauseName.str())), Value});
}

ExprRef ClauseReader::size(const Clause *Given) {
  return Given && Given->argument() ? size(*Given->argument(), Given->Info->Name) : nullptr;
}

const VarDecl *ClauseReader::variable(const DataItem &Item) {
  const VarDecl *Var = Item.variable();
  if (!Var && isa<MemberExpr>(Item.Name->Resolved))
    Source.Report.unsupported(Item.where(), "a member in this clause");
  else if (!Var)
    Source.Report.error(Item.where(), "expected the name of a variable");
  return Var;
}

ir::Variable *ClauseReader::subject(const DataItem &Item) {
  const Expr *Path = Item.Name->Resolved;
  const auto ElementsAt = [&](const char *Start, QualType Element) {
    ir::Variable Elements;
    Elements.Name = expression(*Item.Name)->Text + Start;
    Elements.Ty = readType(Source.Ast->getPointerType(Element), *Source.Ast);
    return Source.DataTypes[&Code]
        .emplace_back(Code.addVariable(std::move(Elements)), Source.Ast->getPointerType(Element))
        .first;
  };
  if (const QualType Element = elementOfContainer(Path->getType());
      !Element.isNull() && (!Item.Dimensions.empty() || !isStandardArray(Path->getType()))) {
    ir::Variable *Elements = ElementsAt(".data()", Element);
    Elements->DeclaredLength = expression(*Item.Name)->Text + ".size()";
    return Elements;
  }
  if (const QualType Element = elementOfSmartArray(Path->getType());
      !Element.isNull() && !Item.Dimensions.empty())
    return ElementsAt(".get()", Element);
  if (!isa<MemberExpr, ArraySubscriptExpr, CXXThisExpr>(Path)) {
    const VarDecl *Var = variable(Item);
    return Var ? Names.outer(*Var, Item.Name->Tokens.size() == 1) : nullptr;
  }
  if (Path->refersToBitField() || (!Path->isLValue() && !isa<CXXThisExpr>(Path))) {
    Source.Report.error(Item.where(), "this member has no address, so no clause can name it");
    return nullptr;
  }
  ir::Variable Member;
  Member.Name = expression(*Item.Name)->Text;
  Member.Ty = readType(Path->getType(), *Source.Ast);
  Member.DeclaredLength = isa<CXXThisExpr>(Path) ? "1" : "";
  return Source.DataTypes[&Code]
      .emplace_back(Code.addVariable(std::move(Member)), Path->getType())
      .first;
}

/// \p Part is a dimension of \p Element, whose type is \p Ty.
std::pair<ExprRef, ExprRef> ClauseReader::bounds(const DataItem &Item,
                                                 const DataItem::Dimension &Part,
                                                 const ir::Variable &Var, const ir::Type &Ty,
                                                 const std::string &Element) {
  if (!Ty.Element) {
    Source.Report.error(Item.where(),
                        "'" + Element + "' is not an array or a pointer, so it has no sections");
    return {};
  }
  const auto Read = [&](const Operand *Written, std::int64_t Otherwise) {
    if (!Written)
      return ir::constant(Otherwise);
    const ExprRef Value = hostValue(*Written, "the bounds of this section");
    return Value->constant() ? expression(*Written) : Value;
  };
  ExprRef First = Read(Part.First, 0);
  ExprRef Count = Read(Part.Count, 1);
  if (!Part.IsSection && Source.Settings.HasLegacySections)
    Count = std::exchange(First, ir::constant(0));
  if (Part.IsSection && !Part.Count) {
    std::string Length = &Ty == &Var.Ty ? Var.DeclaredLength : "";
    if (&Ty != &Var.Ty && Ty.Kind == ir::Type::Array)
      Length = "sizeof " + Element + " / sizeof *" + Element;
    if (!Ty.Length && Length.empty()) {
      Source.Report.error(Item.where(),
                          "the length of '" + Element + "' is not known, so its section needs one");
      return {};
    }
    Count = ir::subtract(
        Ty.Length ? ir::constant(*Ty.Length) : ir::code(Length, {}, ir::Expr::Factor), First);
  }
  if (Count->constant() &&
      (Count->Value < 0 || (Ty.Length && First->constant() &&
                            (First->Value < 0 || Count->Value > *Ty.Length - First->Value))))
    Source.Report.error(Item.where(), "the section does not lie inside '" + Element + "'");
  return {First, Count};
}

bool hasRowPointers(const DataItem &Item, const ir::Variable &Var) {
  return Item.Dimensions.size() > 1 && Var.Ty.Element && Var.Ty.Element->Kind == ir::Type::Pointer;
}

std::pair<ExprRef, ExprRef> ClauseReader::rows(const DataItem &Item, const ir::Variable &Var) {
  const DataItem::Dimension Whole{nullptr, nullptr, true};
  if (hasRowPointers(Item, Var)) {
    Source.Report.unsupported(Item.where(), "this use of a section of an array of pointers");
    return {};
  }
  return bounds(Item, Item.Dimensions.empty() ? Whole : Item.Dimensions.front(), Var, Var.Ty,
                Var.Name);
}

ExprRef ClauseReader::section(const DataItem &Item, ir::Variable &Var) {
  if (Item.Dimensions.empty()) {
    if (Var.Ty.Kind != ir::Type::Pointer)
      return ir::call("acc2cuda::whole", {ir::code(Var.Name)});
    return Var.DeclaredLength.empty()
               ? nullptr
               : ir::sectionOf(Var, ir::constant(0), ir::code(Var.DeclaredLength));
  }
  if (Item.Dimensions.size() > 8) {
    Source.Report.unsupported(Item.where(), "a section of more than 8 dimensions");
    return nullptr;
  }
  ExprRef Section;
  std::string Element = Var.Name;
  const ir::Type *Ty = &Var.Ty;
  for (const DataItem::Dimension &Part : Item.Dimensions) {
    const auto [First, Count] = bounds(Item, Part, Var, *Ty, Element);
    if (!First)
      return nullptr;
    Element += "[0]";
    if (!Section)
      Section = ir::sectionOf(Var, First, Count);
    else if (&Part != &Item.Dimensions.back() || First->constant() != 0 ||
             Count->constant() != Ty->Length || !Ty->Length)
      Section = ir::code(Ty->Kind == ir::Type::Pointer ? "{}.pointingTo({}, {}, sizeof {})"
                                                       : "{}.inner({}, {}, sizeof {})",
                         {Section, First, Count, ir::code(Element)});
    Ty = Ty->Element.get();
  }
  return Section;
}

std::optional<ir::Window> ClauseReader::constantWindow(const DataItem &Item) const {
  const DataItem::Dimension Part =
      Item.Dimensions.empty() ? DataItem::Dimension() : Item.Dimensions.front();
  const ExprRef First = Part.First ? expression(*Part.First) : ir::constant(0);
  const ExprRef Count = Part.Count ? expression(*Part.Count) : nullptr;
  if (!Count || !First->constant() || !Count->constant())
    return std::nullopt;
  return ir::Window{First->Value, Count->Value};
}

ir::Variable *ClauseReader::privateCopy(const DataItem &Item) {
  const VarDecl *Var = variable(Item);
  if (!Var)
    return nullptr;
  const QualType Ty = Var->getType().getNonReferenceType();
  ir::Variable Described;
  Described.Name = Names.nameOf(*Var);
  Described.Ty = readType(Ty, *Source.Ast);
  if (hasRowPointers(Item, Described))
    for (const Directive &Written : Source.Directives)
      if (llvm::is_contained(Written.items(ClauseKind::Private), &Item) &&
          declarePrivateRows(Written, Item, Source))
        return nullptr;
  const bool IsVarying = Described.Ty.Kind == ir::Type::Array && !Described.Ty.Length;
  const char *Problem =
      typeProblem(IsVarying ? Source.Ast->getAsArrayType(Ty)->getElementType() : Ty, *Source.Ast);
  const CXXRecordDecl *Class = Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Problem && !Described.Ty.IsTrivial &&
      (!Class || !Class->hasDefaultConstructor() || !Class->hasTrivialDestructor()))
    Problem = "a private object that has a destructor, or no default constructor,";
  if (Problem) {
    if (!nameType(Ty, Source))
      Source.Report.unsupported(Item.where(), Problem);
    return nullptr;
  }
  if (!IsVarying && (Described.Ty.Kind != ir::Type::Pointer || Item.Dimensions.empty()))
    return Code.addPrivateCopy(Described);
  if (Ty->isVariableArrayType())
    Described.DeclaredLength = "sizeof " + Described.Name + " / sizeof *" + Described.Name;
  const auto [First, Count] = rows(Item, Described);
  return First ? Code.addPrivateSection(Described, First, Count) : nullptr;
}

} // namespace acc2cuda::frontend
