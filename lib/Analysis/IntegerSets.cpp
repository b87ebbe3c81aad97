#include "Analysis/IntegerSets.h"

#include "Analysis/Values.h"

#include "llvm/ADT/StringExtras.h"

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/val.h>

namespace acc2cuda::analysis {

using namespace ir;

/// isl's steps for one question. Real loops need a small part of it.
static constexpr unsigned long Budget = 300'000;
/// Until the budget is renewed. A question that runs out of steps counts as many.
static constexpr int MostQuestions = 2000, CostOfOverrun = 500;
static int QuestionsLeft = MostQuestions;
static bool HasOverrun = false;

static isl_ctx *context() {
  static isl_ctx *const Instance = [] {
    isl_ctx *Created = isl_ctx_alloc();
    isl_options_set_on_error(Created, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(Created, Budget);
    return Created;
  }();
  return Instance;
}

static void noteOverrun() {
  if (isl_ctx_last_error(context()) == isl_error_quota) {
    HasOverrun = true;
    QuestionsLeft -= CostOfOverrun;
  }
  isl_ctx_reset_error(context());
}

bool renewBudget() {
  noteOverrun();
  QuestionsLeft = MostQuestions;
  return std::exchange(HasOverrun, false);
}

template <auto Free, typename T> static auto owned(T *Object) {
  return std::unique_ptr<T, decltype(Free)>(Object, Free);
}

IntegerSet::IntegerSet(isl_set *Owned) : Set(Owned, isl_set_free) {}

isl_set *IntegerSet::copy() const { return isl_set_copy(Set.get()); }
bool IntegerSet::isEmpty() const { return isl_set_is_empty(Set.get()) == isl_bool_true; }

IntegerSet IntegerSet::operator|(const IntegerSet &Other) const {
  return IntegerSet(isl_set_coalesce(isl_set_union(copy(), Other.copy())));
}

IntegerSet IntegerSet::operator&(const IntegerSet &Other) const {
  return IntegerSet(isl_set_intersect(copy(), Other.copy()));
}

IntegerSet IntegerSet::operator-(const IntegerSet &Other) const {
  return IntegerSet(isl_set_coalesce(isl_set_subtract(copy(), Other.copy())));
}

IntegerSet domainOf(const IntegerSet &Values) {
  return IntegerSet(isl_set_coalesce(isl_set_params(Values.copy())));
}

IntegerSet restrictedTo(const IntegerSet &Values, const IntegerSet &Parameters) {
  return IntegerSet(isl_set_intersect_params(Values.copy(), Parameters.copy()));
}

std::optional<std::int64_t> widthOf(const IntegerSet &Values) {
  isl_set *Distances = isl_map_deltas(isl_map_from_domain_and_range(Values.copy(), Values.copy()));
  const auto Most =
      owned<isl_val_free>(isl_set_dim_max_val(isl_set_project_out_all_params(Distances), 0));
  if (isl_val_is_int(Most.get()) != isl_bool_true)
    return std::nullopt;
  return isl_val_get_num_si(Most.get());
}

Formulas::Formulas(const Summary &Facts, std::function<bool(const Symbol &)> IsShared)
    : Facts(Facts), IsShared(std::move(IsShared)) {
  noteOverrun();
  --QuestionsLeft;
  isl_ctx_reset_operations(context());
}

std::string Formulas::atom(const Monomial &Product, Instance Which) {
  const auto Each = [&](const auto &Test) {
    return llvm::all_of(Product, [&](SymbolId Id) { return Test(Facts.Symbols[Id]); });
  };
  const bool IsOnHost = Facts.areOnHost(Product);
  const char Unshared = Each(IsShared) ? 's' : static_cast<char>(Which);
  const std::string Name =
      (IsOnHost ? 'p' : Unshared) +
      std::to_string(Numbers.try_emplace(Product, Numbers.size()).first->second);
  if (IsOnHost)
    OnHost[Name] = onHost({1, Product}, Facts.Symbols);
  if (Product.size() == 1 && Definitions.try_emplace(Name, "true").second)
    Definitions[Name] = text(Facts.Symbols[Product.front()].Definition, Which);
  return Name;
}

std::string Formulas::text(const Polynomial &Number, Instance Which) {
  std::string Text = "(0";
  for (const auto &[Product, Coefficient] : Number.terms())
    Text +=
        " + " + std::to_string(Coefficient) + (Product.empty() ? "" : "*" + atom(Product, Which));
  return Text + ")";
}

std::string Formulas::text(const Condition &Test, Instance Which) {
  if (Test.Value.isUnwieldy())
    return "true";
  switch (Test.Kind) {
  case Condition::NonNegative:
    return "0 <= " + text(Test.Value, Which);
  case Condition::Zero:
    return "0 = " + text(Test.Value, Which);
  case Condition::Multiple:
    return "0 = " + text(Test.Value, Which) + " mod " + std::to_string(Test.Factor);
  default:
    break;
  }
  const bool IsAll = Test.Kind == Condition::All;
  std::vector<std::string> Parts;
  Parts.reserve(Test.Parts.size());
  for (const Condition &Part : Test.Parts)
    Parts.push_back(text(Part, Which));
  if (Parts.empty())
    return IsAll ? "true" : "false";
  return "(" + llvm::join(Parts, IsAll ? " and " : " or ") + ")";
}

/// The names of atoms in \p Text.
static std::vector<std::string> atomsIn(llvm::StringRef Text) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Text, Words, " ()*");
  std::vector<std::string> Found;
  for (const llvm::StringRef Word : Words)
    if (Word.size() > 1 && llvm::isAlpha(Word[0]) && llvm::isDigit(Word[1]))
      Found.push_back(Word.str());
  return Found;
}

IntegerSet Formulas::read(const std::string &Constraint, const std::string &Kept) {
  if (QuestionsLeft < 0) {
    HasOverrun = true;
    return IntegerSet(nullptr);
  }
  std::string Whole = "(" + Constraint + ")";
  std::set<std::string> Used;
  for (std::vector<std::string> Pending = atomsIn(Constraint); !Pending.empty();) {
    const std::string Name = Pending.back();
    Pending.pop_back();
    const auto Definition = Definitions.find(Name);
    if (!Used.insert(Name).second || OnHost.count(Name) != 0 || Definition == Definitions.end())
      continue;
    Whole += " and " + Definition->second;
    llvm::append_range(Pending, atomsIn(Definition->second));
  }
  std::vector<std::string> Parameters;
  std::vector<std::string> Dimensions{Kept};
  for (const std::string &Name : Used)
    (OnHost.count(Name) != 0 ? Parameters : Dimensions).push_back(Name);
  const std::string Text = "[" + llvm::join(Parameters, ", ") + "] -> { [" +
                           llvm::join(Dimensions, ", ") + "] : " + Whole + " }";
  // Several passes ask the same, and parsing is most of isl's work.
  static auto &Parsed = *new std::map<std::string, IntegerSet>;
  if (const auto Known = Parsed.find(Text); Known != Parsed.end())
    return Known->second;
  isl_set *Set = isl_set_coalesce(isl_set_project_out(
      isl_set_read_from_str(context(), Text.c_str()), isl_dim_set, 1, Dimensions.size() - 1));
  if (Set)
    return Parsed.emplace(Text, Set).first->second;
  // The parser reports its lack of steps as an error of syntax.
  isl_ctx_set_error(context(), isl_error_quota);
  return IntegerSet(nullptr);
}

IntegerSet Formulas::values(const std::string &Constraint) { return read(Constraint, "value"); }

IntegerSet Formulas::possible(const std::string &Constraint) {
  return domainOf(read(Constraint, "value"));
}

IntegerSet Formulas::invariants() {
  std::string Text = "true";
  for (const auto &[Name, Definition] : Definitions)
    if (OnHost.count(Name) != 0)
      Text += " and " + Definition;
  return possible(Text);
}

static ExprRef convert(isl_ast_expr *Owned, const Formulas::Parameters &OnHost);

static ExprRef convertOperation(isl_ast_expr *Node, const Formulas::Parameters &OnHost) {
  std::vector<ExprRef> Parts;
  for (int Position = 0; Position < isl_ast_expr_op_get_n_arg(Node); ++Position)
    if (!Parts.emplace_back(convert(isl_ast_expr_op_get_arg(Node, Position), OnHost)))
      return nullptr;
  const auto Infix = [&](const std::string &Operator) {
    const auto Slot = [](const ExprRef &Part) {
      return Part->Strength > Expr::Term ? "{p}" : "{}";
    };
    return code(Slot(Parts[0]) + Operator + Slot(Parts[1]), Parts, Expr::Loose);
  };
  const auto Fold = [&](const std::string &Function) {
    ExprRef Result = Parts.front();
    for (const ExprRef &Part : llvm::drop_begin(Parts))
      Result = call(Function, {Result, Part});
    return Result;
  };
  // All that is not a variable or a constant is a `long long` already.
  const auto Wide = [](const ExprRef &Part) {
    return Part->Kind == Expr::Load ? code("(long long){}", {Part}, Expr::Factor) : Part;
  };
  switch (isl_ast_expr_op_get_type(Node)) {
  case isl_ast_expr_op_add:
  case isl_ast_expr_op_sub: {
    const auto Combine = isl_ast_expr_op_get_type(Node) == isl_ast_expr_op_add ? add : subtract;
    if (Parts[0]->Kind == Expr::Load && Parts[1]->constant() > 0)
      return Combine(Parts[0], code("{}LL", {Parts[1]}));
    return Combine(Wide(Parts[0]), Parts[0]->constant() ? Wide(Parts[1]) : Parts[1]);
  }
  case isl_ast_expr_op_minus:
    return subtract(constant(0), Wide(Parts[0]));
  case isl_ast_expr_op_mul:
    return code("{}LL * {p}", Parts, Expr::Factor);
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_pdiv_q:
  case isl_ast_expr_op_fdiv_q:
    return call("acc2cuda::floorDivide", Parts);
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return code("{p} % {p}", Parts, Expr::Factor);
  case isl_ast_expr_op_max:
    return Fold("acc2cuda::maximum<long long>");
  case isl_ast_expr_op_min:
    return Fold("acc2cuda::minimum<long long>");
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select:
    return code("{} ? {} : {}", Parts, Expr::Loose);
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return code("{p} && {p}", Parts, Expr::Loose);
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return code("{p} || {p}", Parts, Expr::Loose);
  case isl_ast_expr_op_eq:
    return Infix(" == ");
  case isl_ast_expr_op_le:
    return Infix(" <= ");
  case isl_ast_expr_op_lt:
    return Infix(" < ");
  case isl_ast_expr_op_ge:
    return Infix(" >= ");
  case isl_ast_expr_op_gt:
    return Infix(" > ");
  default:
    return nullptr;
  }
}

static ExprRef convert(isl_ast_expr *Owned, const Formulas::Parameters &OnHost) {
  const auto Node = owned<isl_ast_expr_free>(Owned);
  switch (isl_ast_expr_get_type(Node.get())) {
  case isl_ast_expr_op:
    return convertOperation(Node.get(), OnHost);
  case isl_ast_expr_id:
    return OnHost.at(isl_id_get_name(owned<isl_id_free>(isl_ast_expr_id_get_id(Node.get())).get()));
  case isl_ast_expr_int:
    return constant(
        isl_val_get_num_si(owned<isl_val_free>(isl_ast_expr_int_get_val(Node.get())).get()));
  default:
    return nullptr;
  }
}

/// A builder of expressions that may assume \p Known, over the parameters of \p Space as well.
static auto builderFor(const IntegerSet &Known, isl_space *Space) {
  return owned<isl_ast_build_free>(
      isl_ast_build_from_context(isl_set_align_params(Known.copy(), Space)));
}

ExprRef Formulas::test(const IntegerSet &Wanted, const IntegerSet &Known) {
  const auto Simple = owned<isl_set_free>(isl_set_gist(Wanted.copy(), Known.copy()));
  if (!Simple)
    return nullptr;
  const auto Builder = builderFor(possible("true"), isl_set_get_space(Simple.get()));
  return convert(isl_ast_build_expr_from_set(Builder.get(), isl_set_copy(Simple.get())), OnHost);
}

Formulas::Bounds Formulas::bounds(const IntegerSet &Values, IntegerSet &Implied) {
  const auto Set = owned<isl_set_free>(Values.copy());
  if (isl_set_is_bounded(Set.get()) != isl_bool_true)
    return {};
  const IntegerSet Domain = domainOf(Values);
  const auto Simplified = [&](isl_pw_aff *Bound) {
    return owned<isl_pw_aff_free>(
        isl_pw_aff_gist_params(isl_pw_aff_coalesce(Bound), Domain.copy()));
  };
  const auto Least = Simplified(isl_set_dim_min(Values.copy(), 0));
  const auto Most = Simplified(isl_set_dim_max(Values.copy(), 0));
  if (isl_pw_aff_isa_aff(Least.get()) == isl_bool_true &&
      isl_pw_aff_isa_aff(Most.get()) == isl_bool_true)
    Implied = Implied & IntegerSet(isl_pw_aff_le_set(isl_pw_aff_copy(Least.get()),
                                                     isl_pw_aff_copy(Most.get())));
  const auto Builder = builderFor(possible("true"), isl_set_get_space(Set.get()));
  const auto Convert = [&](isl_pw_aff *Bound) {
    return convert(isl_ast_build_expr_from_pw_aff(Builder.get(), isl_pw_aff_copy(Bound)), OnHost);
  };
  return {Convert(Least.get()), Convert(Most.get())};
}

} // namespace acc2cuda::analysis
