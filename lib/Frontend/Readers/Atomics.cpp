#include "Frontend/Readers/Atomics.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

static const Expr *bare(const Stmt *Node) {
  const auto *Code = dyn_cast_if_present<Expr>(Node);
  return Code ? Code->IgnoreImplicit()->IgnoreParenImpCasts() : nullptr;
}

static const BinaryOperator *asAssignment(const Stmt *Node) {
  const auto *Store = dyn_cast_if_present<BinaryOperator>(bare(Node));
  return Store && Store->getOpcode() == BO_Assign ? Store : nullptr;
}

static bool setOperator(BinaryOperatorKind Kind, bool IsReversed, AtomicForm &Form) {
  using Op = ir::ReductionOp;
  static const std::map<BinaryOperatorKind, std::pair<const char *, std::optional<Op>>> Table = {
      {BO_Add, {"Add", Op::Sum}},
      {BO_Sub, {"Subtract", Op::Sum}},
      {BO_Mul, {"Multiply", Op::Product}},
      {BO_And, {"And", Op::BitAnd}},
      {BO_Or, {"Or", Op::BitOr}},
      {BO_Xor, {"Xor", Op::BitXor}},
      {BO_Div, {"Divide", {}}},
      {BO_Shl, {"ShiftLeft", {}}},
      {BO_Shr, {"ShiftRight", {}}}};
  const auto Row = Table.find(Kind);
  if (Row == Table.end())
    return false;
  std::tie(Form.Operator, Form.Fold) = Row->second;
  if (IsReversed && (!Form.Fold || Kind == BO_Sub)) {
    Form.Operator = "Reversed<acc2cuda::atomic::" + Form.Operator + ">";
    Form.Fold.reset();
  }
  return true;
}

/// `x op expr` or `expr op x`. In `x + a - b` the operand is `a - b`.
static bool matchOperation(const Expr *Code, const ASTContext &Ast, AtomicForm &Form) {
  const auto *Last = dyn_cast<BinaryOperator>(bare(Code));
  if (!Last)
    return false;
  for (const BinaryOperator *Step = Last; Step;) {
    if (areSame(Form.Target, Step->getLHS(), Ast)) {
      Form.Operand.insert(Form.Operand.begin(), {"", Step->getRHS()});
      return setOperator(Step->getOpcode(), false, Form) &&
             (Step == Last || (Form.Fold && Step->getOpcode() != BO_Sub));
    }
    Form.Operand.insert(Form.Operand.begin(),
                        {" " + Step->getOpcodeStr().str() + " ", Step->getRHS()});
    const auto *Next = dyn_cast<BinaryOperator>(Step->getLHS()->IgnoreImpCasts());
    const bool Continues = Next && (Next->getOpcode() == Step->getOpcode() ||
                                    (Next->isAdditiveOp() && Step->isAdditiveOp()));
    Step = Continues ? Next : nullptr;
  }
  Form.Operand = {{"", Last->getLHS()}};
  return areSame(Form.Target, Last->getRHS(), Ast) && setOperator(Last->getOpcode(), true, Form);
}

static bool matchChange(const Stmt *Node, const ASTContext &Ast, AtomicForm &Form) {
  if (const auto *Step = dyn_cast_if_present<UnaryOperator>(bare(Node))) {
    Form.Target = Step->getSubExpr();
    Form.CapturesOldValue = Step->isPostfix();
    return Step->isIncrementDecrementOp() &&
           setOperator(Step->isIncrementOp() ? BO_Add : BO_Sub, false, Form);
  }
  const auto *Store = dyn_cast_if_present<BinaryOperator>(bare(Node));
  if (!Store || !Store->isAssignmentOp())
    return false;
  Form.Target = Store->getLHS();
  if (!Store->isCompoundAssignmentOp())
    return matchOperation(Store->getRHS(), Ast, Form);
  Form.Operand = {{"", Store->getRHS()}};
  return setOperator(BinaryOperator::getOpForCompoundAssignment(Store->getOpcode()), false, Form);
}

static bool matchWrite(const Stmt *Node, AtomicForm &Form) {
  const BinaryOperator *Store = asAssignment(Node);
  if (Store)
    Form = {AtomicForm::Write, Store->getLHS(), nullptr, {{"", Store->getRHS()}},
            "Replace",         false,           {}};
  return Store != nullptr;
}

/// `{ v = x; change }` or `{ change; v = x; }`.
static bool matchPair(const CompoundStmt &Block, const ASTContext &Ast, AtomicForm &Form) {
  for (const bool CopiesFirst : {true, false}) {
    const BinaryOperator *Copy = asAssignment(CopiesFirst ? Block.body_front() : Block.body_back());
    const Stmt *Change = CopiesFirst ? Block.body_back() : Block.body_front();
    Form = {};
    if (!Copy || !(matchChange(Change, Ast, Form) || (CopiesFirst && matchWrite(Change, Form))) ||
        !areSame(Form.Target, Copy->getRHS(), Ast))
      continue;
    Form.Kind = AtomicForm::Update;
    Form.Captured = Copy->getLHS();
    Form.CapturesOldValue = CopiesFirst;
    return true;
  }
  return false;
}

/// Returns what was expected, or null if it is there.
static const char *matchStatement(const Directive &Written, const ASTContext &Ast,
                                  AtomicForm &Form) {
  const Stmt *Node = &Written.statement();
  const auto *Block = dyn_cast<CompoundStmt>(Node);
  Node = Block && Block->size() == 1 ? Block->body_front() : Node;
  const BinaryOperator *Store = asAssignment(Node);
  if (Written.find(ClauseKind::Read)) {
    if (!Store || !bare(Store->getRHS())->isLValue())
      return "'v = x'";
    Form = {AtomicForm::Read, bare(Store->getRHS()), Store->getLHS(), {}, "", false, {}};
    return nullptr;
  }
  if (Written.find(ClauseKind::Write))
    return matchWrite(Node, Form) ? nullptr : "'x = expr'";
  if (!Written.find(ClauseKind::Capture))
    return matchChange(Node, Ast, Form) ? nullptr
                                        : "an update such as 'x++', 'x += expr' or 'x = x * expr'";
  Form.Captured = Store ? Store->getLHS() : nullptr;
  const bool Matches = Store ? matchChange(Store->getRHS(), Ast, Form)
                             : Block && Block->size() == 2 && matchPair(*Block, Ast, Form);
  return Matches ? nullptr : "a capture such as 'v = x++' or '{ v = x; x += expr; }'";
}

std::string BitField::textFor(const std::string &Whole) const {
  const ASTContext &Ast = Field->getASTContext();
  QualType Ty = Field->getType().getCanonicalType().getUnqualifiedType();
  if (const auto *Enum = Ty->getAsEnumDecl())
    Ty = Enum->getIntegerType();
  return "acc2cuda::atomic::BitField<" + readType(Ty, Ast).Name + ", " + std::to_string(Offset) +
         ", " + std::to_string(Field->getBitWidthValue()) + ">(" +
         (Object->getType()->isPointerType() ? Whole : "&(" + Whole + ")") + ")";
}

/// Nothing unless the field lies in one aligned word of its own type, at a place that all instances
/// of a template share.
static std::optional<BitField> bitsOf(const Expr &Target, const Directive &Written) {
  const auto *Member = dyn_cast<MemberExpr>(Target.IgnoreParenImpCasts());
  if (!Member || Written.Pattern)
    return std::nullopt;
  BitField Bits{cast<FieldDecl>(Member->getMemberDecl())};
  const ASTContext &Ast = Bits.Field->getASTContext();
  const FieldDecl *Part = Bits.Field;
  for (;; Part = cast<FieldDecl>(Member->getMemberDecl())) {
    Bits.Offset += Ast.getFieldOffset(Part);
    Bits.Object = Member->getBase();
    if (!Part->getParent()->isAnonymousStructOrUnion())
      break;
    Member = dyn_cast<MemberExpr>(Bits.Object->IgnoreImpCasts());
    if (!Member)
      return std::nullopt;
  }
  const std::uint64_t Word = Ast.getTypeSize(Bits.Field->getType());
  const auto *Conversion = dyn_cast<ImplicitCastExpr>(Bits.Object);
  if ((Conversion && !Conversion->path_empty()) || Word > 64 ||
      Ast.getTypeAlign(Ast.getCanonicalTagType(Part->getParent())) < Word ||
      Bits.Offset % Word + Bits.Field->getBitWidthValue() > Word)
    return std::nullopt;
  return Bits;
}

std::optional<AtomicForm> matchAtomic(const Directive &Written, Unit &Source) {
  const ASTContext &Ast = *Source.Ast;
  AtomicForm Form;
  if (const char *Expected = matchStatement(Written, Ast, Form)) {
    Source.Report.error(Written.statement().getBeginLoc(),
                        Twine("this 'atomic' needs ") + Expected);
    return std::nullopt;
  }
  const Expr *Again = nullptr;
  for (const auto &[Sign, Term] : Form.Operand)
    forEachNode(Term, [&](const Stmt &Node) {
      const auto *Part = dyn_cast<Expr>(&Node);
      Again = Part && areSame(Form.Target, Part, Ast) ? Part : Again;
    });
  const Clause *Test = Written.find(ClauseKind::If);
  if (Form.Target->refersToBitField())
    Form.Bits = bitsOf(*Form.Target, Written);
  if (Again)
    Source.Report.error(Again->getBeginLoc(),
                        "the operand of an atomic operation cannot use its target");
  else if (Form.Target->refersToBitField() && !Form.Bits)
    Source.Report.unsupported(
        Form.Target->getExprLoc(),
        "an atomic operation on a bit-field that is packed, inherited or in a template");
  else if (!Form.Target->getType()->isScalarType())
    Source.Report.error(Form.Target->getExprLoc(),
                        "the target of an atomic operation must be a scalar");
  // The operation is atomic whatever the condition, which therefore is not evaluated.
  else if (Test && Test->argument()->Resolved->HasSideEffects(Ast, false))
    Source.Report.unsupported(Test->Where, "a condition with side effects on 'atomic'");
  else
    return Form;
  return std::nullopt;
}

std::string atomicText(const AtomicForm &Form,
                       llvm::function_ref<std::string(const Expr *)> TextOf) {
  const std::string Target = TextOf(Form.Target);
  std::string Arguments = Target;
  if (Form.Kind != AtomicForm::Read)
    Arguments += Form.Operand.empty() ? ", 1" : ", ";
  for (const auto &[Sign, Term] : Form.Operand) {
    const std::string Written = TextOf(Term);
    // The first of several terms keeps the type that it had beside the target.
    const bool IsWidened = Sign.empty() && Form.Operand.size() > 1 &&
                           !Term->getType()->isPointerType() &&
                           !Form.Target->getType()->isPointerType();
    Arguments += Sign + (IsWidened ? "static_cast<decltype(" + Target + " + (" + Written + "))>(" +
                                         Written + ")"
                                   : Written);
  }
  const std::string Start =
      (Form.Captured ? TextOf(Form.Captured) + " = " : "") + "acc2cuda::atomic::";
  if (Form.Kind != AtomicForm::Update)
    return Start + (Form.Kind == AtomicForm::Read ? "read(" : "write(") + Arguments + ")";
  const char *Value = Form.CapturesOldValue ? ".Before" : ".After";
  return Start + "update<acc2cuda::atomic::" + Form.Operator + ">(" + Arguments + ")" +
         (Form.Captured ? Value : "");
}

std::vector<std::function<void()>> editsOfAtomics(Unit &Source) {
  std::vector<std::function<void()>> Edits;
  std::set<SourceLocation> Edited;
  for (const Directive &Written : Source.Directives) {
    const std::optional<AtomicForm> Form =
        Written.is(Atomic) && !Written.isTemplated() ? matchAtomic(Written, Source) : std::nullopt;
    if (!Form || !Edited.insert(Written.Where).second)
      continue;
    Edits.emplace_back([&Text = Source.Text, &Written, Form] {
      const auto TextOf = [&](const Expr *Code) {
        if (Code != Form->Target || !Form->Bits)
          return Text.of(Code->getSourceRange());
        const Expr *Object = Form->Bits->Object;
        return Form->Bits->textFor(Object->isImplicitCXXThis() ? "this"
                                                               : Text.of(Object->getSourceRange()));
      };
      Text.replaceKeepingLines(Text.extentOf(Written.statement()), atomicText(*Form, TextOf) + ";");
    });
  }
  return Edits;
}

} // namespace acc2cuda::frontend
