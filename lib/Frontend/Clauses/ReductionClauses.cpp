#include "Frontend/Clauses/ReductionClauses.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "IR/Walk.h"
#include "clang/AST/RecordLayout.h"

namespace acc2cuda::frontend {

using namespace clang;

ReductionClauses::ReductionClauses(const Directive &Written, Unit &Source, ir::Region &Code,
                                   Variables &Names, ExprReader &Expressions, ClauseReader &Clauses)
    : Written(Written), Source(Source), Code(Code), Names(Names), Expressions(Expressions),
      Clauses(Clauses), Earlier(Names.StandIns.size()) {
  for (const Clause &Given : Written.Clauses)
    for (const DataItem &Item : Given.Items)
      if (Given.kind() == ClauseKind::Reduction)
        read(Item, Given.Op);
}

/// Why \p Op cannot combine numbers of the type, or nothing.
static std::string problemWith(QualType Ty, ir::ReductionOp Op) {
  const std::string With = std::string(" for a reduction with '") + ir::spelling(Op) + "'";
  if (Ty.isConstQualified())
    return "cannot be reduced, since it is const";
  if (!Ty->isArithmeticType() && !Ty->isEnumeralType())
    return Ty->isPointerType() ? "cannot be reduced, since it is a pointer"
                               : "cannot be reduced, since it is not a number";
  if (Op >= ir::ReductionOp::BitAnd && Op <= ir::ReductionOp::BitXor &&
      !Ty->isIntegralOrEnumerationType())
    return "must be an integer" + With;
  const bool Compares = Op == ir::ReductionOp::Maximum || Op == ir::ReductionOp::Minimum;
  return Compares && Ty->isAnyComplexType() ? "must be real" + With : "";
}

/// Adds the numbers of a struct that starts at \p Offset to the reduction's fields.
static std::string addFields(const RecordDecl &Record, std::uint64_t Offset, ir::Reduction &Into) {
  const ASTContext &Ast = Record.getASTContext();
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  const bool IsComplex = isStandardComplex(Ast.getCanonicalTagType(&Record));
  if (Record.isUnion() ||
      (Class && !IsComplex && (Class->getNumBases() != 0 || !Class->isTrivial())))
    return "cannot be reduced, since it is not a plain struct";
  for (const FieldDecl *Field : Record.fields()) {
    const QualType Element = Ast.getBaseElementType(Field->getType());
    const std::uint64_t Size = Ast.getTypeSizeInChars(Element).getQuantity();
    const std::uint64_t Count =
        Ast.getTypeSizeInChars(Field->getType()).getQuantity() / std::max<std::uint64_t>(Size, 1);
    const std::uint64_t Start = Offset + Ast.getFieldOffset(Field) / 8;
    if (const RecordDecl *Inner = Element->getAsRecordDecl()) {
      for (std::uint64_t Position = 0; Position < Count; ++Position)
        if (std::string Problem = addFields(*Inner, Start + Position * Size, Into);
            !Problem.empty())
          return Problem;
      continue;
    }
    if (const std::string Problem =
            Field->isBitField() ? "is a bit-field" : problemWith(Element, Into.Op);
        !Problem.empty())
      return "has a member '" + Field->getNameAsString() + "' that " + Problem;
    Into.Fields += ", acc2cuda::Field<" + readType(Element, Ast).Name + ", " +
                   std::to_string(Start) + ", " + std::to_string(Count) + ">";
  }
  return "";
}

/// Returns what is wrong with reducing data of the type, or nothing.
std::string ReductionClauses::describeNumbers(QualType Ty, ir::Reduction &Into) const {
  const QualType Element = Source.Ast->getBaseElementType(Ty);
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record || Element.isConstQualified())
    return problemWith(Element, Into.Op);
  return Record->getDefinition() ? addFields(*Record->getDefinition(), 0, Into)
                                 : "has an incomplete type";
}

ir::Variable *ReductionClauses::standIn(const DataItem &Item) {
  const Expr *Path = Item.Name->Resolved;
  if (ir::Variable *Outer = Names.standInFor(Path))
    return Outer;
  if (!Item.Dimensions.empty() || Path->getType()->isArrayType() || !Item.root()) {
    if (!nameReducedArray(Written, Item, Source))
      Source.Report.unsupported(Item.where(),
                                "this reduction on an array that is a member or a row");
    return nullptr;
  }
  const auto *Member = dyn_cast<MemberExpr>(Path);
  if (Member)
    Source.Report.nonStandard(Item.where(), "a reduction on a member");
  ir::Variable *Var =
      Code.addTemporary(Source.Text.nameOf(*Item.root()) + "_" +
                            (Member ? Member->getMemberDecl()->getNameAsString() : "element"),
                        readType(Path->getType().getUnqualifiedType(), *Source.Ast));
  Var->IsStandIn = true;
  Var->Where = Source.Report.locate(Item.where());
  const ir::StmtRef &Load = Loads.emplace_back(ir::makeDeclare(Var, nullptr));
  cast<ir::Declare>(*Load).Init = Expressions.readInitialiser(Var, Path);
  const ir::StmtRef &Store = Stores.emplace_back(ir::makeLeaf(Expressions.readStore(Path, Var)));
  cast<ir::Leaf>(*Store).Restores = Var;
  Load->Where = Store->Where = Var->Where;
  Names.StandIns.push_back({Path, Var, /*MatchesAlike=*/true});
  if (Written.is(Compute) && Var->Ty.isScalar())
    Code.StandIns.push_back(Var);
  return Var;
}

/// A reduction implies `copy`, of all that it names and not only of what the loop touches.
void ReductionClauses::copySection(const DataItem &Item, const ir::Reduction &New) {
  const ir::ExprRef Section = ir::sectionOf(*New.Var, New.First, New.Count);
  Code.Clauses.push_back({ir::DataClause::Action::Copy, New.Var, Section,
                          Source.Report.locate(Item.where()), /*IsImplicit=*/true});
}

void ReductionClauses::read(const DataItem &Item, ir::ReductionOp Op) {
  const VarDecl *Declared = Item.variable();
  ir::Reduction New{nullptr, Op};
  if (Declared && Names.isLocal(*Declared))
    New.Var = Names.use(*Declared, Item.where());
  else if (Declared)
    New.Var = Names.outer(*Declared, Item.Name->Tokens.size() == 1);
  else
    New.Var = !isa<MemberExpr, ArraySubscriptExpr>(Item.Name->Resolved) ? Clauses.subject(Item)
                                                                        : standIn(Item);
  if (!New.Var)
    return;
  if (Declared && New.Var->IsOuter && hasRowPointers(Item, *New.Var) &&
      reduceAtomically(Written, Item, Op, Source)) {
    const ir::Location Where = Source.Report.locate(Item.where());
    Source.Report.remark(Where, "'" + New.Var->Name + "' is reduced by atomic operations");
    if (const ir::ExprRef Section = Clauses.section(Item, *New.Var))
      Code.Clauses.push_back(
          {ir::DataClause::Action::Copy, New.Var, Section, Where, /*IsImplicit=*/true});
    return;
  }
  QualType Ty = Item.Name->Resolved->getType();
  const bool HasRows =
      Ty->isArrayType() || !Item.Dimensions.empty() || New.Var->Ty.Kind == ir::Type::Array;
  if (HasRows && Item.Dimensions.empty() && New.Var->Count)
    std::tie(New.First, New.Count) = std::pair(New.Var->First, New.Var->Count);
  else if (HasRows)
    std::tie(New.First, New.Count) = Clauses.rows(Item, *New.Var);
  if (HasRows && !New.Count)
    return;
  std::string Problem =
      describeNumbers(HasRows && Ty->isPointerType() ? Ty->getPointeeType() : Ty, New);
  if (New.Var->Ty.varyingRank() != 0 || New.Var->Ty.Kind == ir::Type::Reference)
    Problem =
        "cannot be reduced yet, since it is a local reference or its rows have a variable length";
  if (ir::findReduction(Found, New.Var))
    Problem = "is in two reductions of this directive";
  if (!Problem.empty()) {
    Source.Report.error(Item.where(), "'" + Clauses.expression(*Item.Name)->Text + "' " + Problem);
    return;
  }
  Found.push_back(New);
  if (HasRows && New.Var->IsOuter)
    copySection(Item, New);
}

ir::Body ReductionClauses::around(ir::Body Statements) const {
  for (const ir::StmtRef &Store : Stores) {
    const std::vector<ir::Access> &Uses = cast<ir::Leaf>(*Store).Code->Accesses;
    const ir::Place &Reduced = Uses.back().What;
    const ir::VariableSet Changed = ir::writtenVariables(Statements);
    for (const ir::Access &Item : llvm::drop_begin(llvm::drop_end(Uses)))
      if (Item.What.isWholeVariable() && Changed.contains(Item.What.Var))
        Source.Report.error(Store->Where, "the reduced element depends on '" + Item.What.Var->Name +
                                              "', which changes during the reduction");
    ir::forEachAccess(Statements, [&](const ir::Access &Item) {
      const bool IsOtherMember = !Item.What.Member.empty() && Item.What.Member != Reduced.Member;
      if (Item.Writes && Item.What.Var && Item.What.Var == Reduced.Var && !IsOtherMember)
        Source.Report.warning(
            Item.Where,
            "this store to '" + Reduced.Var->Name +
                "' is not written like the reduction's, so it must go to another element");
    });
  }
  if (Loads.empty())
    return Statements;
  Statements.insert(Statements.begin(), Loads.begin(), Loads.end());
  llvm::append_range(Statements, Stores);
  return Statements;
}

} // namespace acc2cuda::frontend
