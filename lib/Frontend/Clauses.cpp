#include "Frontend/Clauses.h"

#include "IR/Walk.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

ExprRef ClauseReader::expression(const Operand &Written) const {
  const Expr *Resolved = Written.Resolved;
  ir::Expr Node;
  Node.Text = Written.IsQuoted ? Source.Text.tokensOf(Resolved->getSourceRange())
                               : Source.Text.of(Resolved->getSourceRange());
  Node.Strength = isa<BinaryOperator, ConditionalOperator>(Resolved->IgnoreImplicit())
                      ? ir::Expr::Loose
                      : ir::Expr::Primary;
  Expr::EvalResult Folded;
  if (Resolved->getType()->isIntegralOrEnumerationType() &&
      Resolved->EvaluateAsInt(Folded, *Source.Ast) &&
      Folded.Val.getInt().isRepresentableByInt64()) {
    Node.Kind = ir::Expr::Constant;
    Node.Value = Folded.Val.getInt().getExtValue();
  }
  return std::make_shared<const ir::Expr>(std::move(Node));
}

ExprRef ClauseReader::integer(const Operand &Written) {
  if (!Written.Resolved->getType()->isIntegralOrUnscopedEnumerationType())
    Source.Report.error(Written.Resolved->getBeginLoc(), "expected an integer");
  return expression(Written);
}

ExprRef ClauseReader::size(const Clause *Given) {
  if (!Given || !Given->Argument)
    return nullptr;
  const ExprRef Value = integer(*Given->Argument);
  if (Value->constant().value_or(1) < 1)
    Source.Report.error(Given->Argument->Resolved->getBeginLoc(),
                        "the argument of '" + Given->Info->Name + "' must be positive");
  if (Value->constant())
    return ir::constant(Value->Value);
  return ir::call(Code.Handle + ".positive",
                  {ir::code(ir::quoted(Given->Info->Name.str())), Value});
}

const VarDecl *ClauseReader::variable(const DataItem &Item) {
  const VarDecl *Var = Item.variable();
  if (isa<MemberExpr>(Item.Name->Resolved))
    Source.Report.unsupported(Item.where(), "a class member in a clause");
  else if (!Var)
    Source.Report.error(Item.where(), "expected the name of a variable");
  return Var;
}

ExprRef ClauseReader::section(const DataItem &Item, ir::Variable &Var) {
  const ExprRef Name = ir::code(Var.Name);
  if (Item.Dimensions.empty()) {
    if (Var.Ty.Kind != ir::Type::Pointer)
      return ir::call("acc2cuda::whole", {Name});
    return Var.DeclaredLength.empty()
               ? nullptr
               : ir::call("acc2cuda::section",
                          {Name, ir::constant(0), ir::code(Var.DeclaredLength)});
  }
  ExprRef Section;
  std::string Element = Var.Name;
  const ir::Type *Ty = &Var.Ty;
  for (const DataItem::Dimension &Part : Item.Dimensions) {
    if (!Ty->Element) {
      Source.Report.error(Item.where(),
                          "'" + Element + "' is not an array or a pointer, so it has no sections");
      return nullptr;
    }
    if (Section && (Ty->Kind == ir::Type::Pointer || Item.Dimensions.size() > 8)) {
      Source.Report.unsupported(Item.where(), Ty->Kind == ir::Type::Pointer
                                                  ? "a section of an array of pointers"
                                                  : "a section of more than 8 dimensions");
      return nullptr;
    }
    ExprRef First = Part.First ? integer(*Part.First) : ir::constant(0);
    ExprRef Count = Part.Count ? integer(*Part.Count) : ir::constant(1);
    if (!Part.IsSection && Source.Settings.IsOpenArc)
      Count = std::exchange(First, ir::constant(0));
    if (Part.IsSection && !Part.Count) {
      if (!Ty->Length && (Section || Var.DeclaredLength.empty())) {
        Source.Report.error(Item.where(), "the length of '" + Element +
                                              "' is not known, so its section needs one");
        return nullptr;
      }
      Count = ir::subtract(Ty->Length ? ir::constant(*Ty->Length) : ir::code(Var.DeclaredLength),
                           First);
    }
    if (Count->constant() &&
        (Count->Value < 0 || (Ty->Length && First->constant() &&
                              (First->Value < 0 || Count->Value > *Ty->Length - First->Value))))
      Source.Report.error(Item.where(), "the section does not lie inside '" + Element + "'");
    Element += "[0]";
    if (!Section && Ty->Element->Size == 0 && Ty->Element->Kind == ir::Type::Other)
      Section = ir::call("acc2cuda::section", {Name, First, Count, ir::constant(1)});
    else if (!Section)
      Section = ir::call("acc2cuda::section", {Name, First, Count});
    else if (&Part != &Item.Dimensions.back() || First->constant() != 0 ||
             Count->constant() != Ty->Length || !Ty->Length)
      Section = ir::code("{}.inner({}, {}, sizeof {})", {Section, First, Count, ir::code(Element)});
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
  ir::Variable Described;
  Described.Name = Source.Text.nameOf(*Var);
  Described.Ty = readType(Var->getType().getNonReferenceType(), *Source.Ast);
  if (Described.Ty.Kind == ir::Type::Pointer && !Item.Dimensions.empty()) {
    const DataItem::Dimension &Part = Item.Dimensions.front();
    const ExprRef End = Part.Count ? ir::add(Part.First ? integer(*Part.First) : ir::constant(0),
                                             integer(*Part.Count))
                                   : nullptr;
    Described.Ty = ir::Type::arrayOf(*Described.Ty.Element, End ? End->constant().value_or(0) : 0);
  }
  const char *Problem = typeProblem(Var->getType(), *Source.Ast);
  if (Described.Ty.Kind == ir::Type::Array && Described.Ty.Size == 0)
    Problem = "a private array whose size is not constant";
  else if (Item.Dimensions.size() > 1 && Described.Ty.Element &&
           Described.Ty.Element->Kind == ir::Type::Pointer)
    Problem = "a section of an array of pointers";
  else if (!Described.Ty.IsTrivial)
    Problem = "a private object that has a constructor";
  if (Problem)
    Source.Report.unsupported(Item.where(), Problem);
  return Problem ? nullptr : Code.addPrivateCopy(Described);
}

std::vector<ir::Reduction> ClauseReader::reductions(const Directive &Written) {
  std::vector<ir::Reduction> Found;
  for (const Clause &Given : Written.Clauses) {
    if (Given.kind() != ClauseKind::Reduction)
      continue;
    for (const DataItem &Item : Given.Items) {
      const VarDecl *Declared = variable(Item);
      if (!Declared)
        continue;
      ir::Variable *Var =
          Names.isLocal(*Declared) ? Names.use(*Declared, Item.where()) : Names.outer(*Declared);
      const bool IsBitwise =
          Given.Op >= ir::ReductionOp::BitAnd && Given.Op <= ir::ReductionOp::BitXor;
      const std::string Name = "'" + Var->Name + "'";
      if (!Item.Dimensions.empty() || !Var->Ty.isScalar())
        Source.Report.unsupported(Item.where(),
                                  "a reduction on anything but a real or integer scalar");
      else if (Var->Ty.Kind == ir::Type::Pointer || Var->Ty.IsConst)
        Source.Report.error(Item.where(), Name + " cannot be reduced, since it is " +
                                              (Var->Ty.IsConst ? "const" : "a pointer"));
      else if (IsBitwise && Var->Ty.Kind != ir::Type::Integer)
        Source.Report.error(Item.where(), Name + " must be an integer for a reduction with '" +
                                              ir::spelling(Given.Op) + "'");
      else if (ir::findReduction(Found, Var))
        Source.Report.error(Item.where(), Name + " is in two reductions of this directive");
      else
        Found.push_back({Var, Given.Op, false});
    }
  }
  return Found;
}

} // namespace acc2cuda::frontend
