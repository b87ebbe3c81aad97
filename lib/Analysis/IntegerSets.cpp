#include "Analysis/IntegerSets.h"

#include "Analysis/Values.h"

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <climits>

namespace acc2cuda::analysis {

using namespace ir;

/// isl's steps for one question. Real loops need a small part of it.
static constexpr unsigned long Budget = 300'000;
/// Until the budget is renewed. A question that runs out of steps counts as many.
static constexpr int MostQuestions = 2000, CostOfOverrun = 500;
/// isl works through the cases of a set one by one, and its steps do not show what that costs.
static constexpr int MostCases = 512;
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

bool isOverBudget() {
  return QuestionsLeft < 0 || isl_ctx_last_error(context()) == isl_error_quota;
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

IntegerRelation::IntegerRelation(isl_map *Owned) : Map(Owned, isl_map_free) {}

isl_map *IntegerRelation::copy() const { return isl_map_copy(Map.get()); }
bool IntegerRelation::isEmpty() const { return isl_map_is_empty(Map.get()) == isl_bool_true; }
IntegerRelation IntegerRelation::reversed() const {
  return IntegerRelation(isl_map_reverse(copy()));
}

IntegerRelation IntegerRelation::operator|(const IntegerRelation &Other) const {
  return IntegerRelation(isl_map_coalesce(isl_map_union(copy(), Other.copy())));
}

IntegerRelation IntegerRelation::forwards() const {
  isl_space *Points = isl_space_domain(isl_map_get_space(Map.get()));
  return IntegerRelation(isl_map_intersect(copy(), isl_map_lex_lt(Points)));
}

IntegerRelation IntegerRelation::permuted(llvm::ArrayRef<unsigned> Order) const {
  isl_map *Move = isl_map_universe(isl_map_get_space(Map.get()));
  for (const auto &[New, Old] : llvm::enumerate(Order))
    Move =
        isl_map_equate(Move, isl_dim_in, static_cast<int>(Old), isl_dim_out, static_cast<int>(New));
  isl_map *Half = isl_map_apply_domain(copy(), isl_map_copy(Move));
  return IntegerRelation(isl_map_apply_range(Half, Move));
}

std::vector<Interval> IntegerRelation::distances() const {
  const IntegerSet Steps(isl_set_project_out_all_params(isl_map_deltas(copy())));
  const auto Bound = [](isl_val *Owned, double Otherwise) {
    const auto Value = owned<isl_val_free>(Owned);
    return isl_val_is_int(Value.get()) == isl_bool_true ? isl_val_get_d(Value.get()) : Otherwise;
  };
  const int Depth = std::max(isl_map_dim(Map.get(), isl_dim_in), 0);
  std::vector<Interval> Found(Depth);
  for (int Level = 0; Level < Depth; ++Level)
    Found[Level] = {Bound(isl_set_dim_min_val(Steps.copy(), Level), -HUGE_VAL),
                    Bound(isl_set_dim_max_val(Steps.copy(), Level), HUGE_VAL)};
  return Found;
}

Formulas::Formulas(const Summary &Facts, std::function<bool(const Symbol &)> IsShared)
    : Facts(Facts), IsShared(std::move(IsShared)) {
  noteOverrun();
  --QuestionsLeft;
  isl_ctx_reset_operations(context());
}

SymbolId Formulas::atom(const Monomial &Product, Instance Which) {
  const bool IsOnHost = Facts.areOnHost(Product);
  if (IsOnHost || llvm::all_of(Product, [&](SymbolId Id) { return IsShared(Facts.Symbols[Id]); }))
    Which = Instance::First;
  const auto [Entry, IsNew] = Numbers.try_emplace({Product, Which}, Atoms.size());
  const SymbolId Number = Entry->second;
  if (!IsNew)
    return Number;
  Atoms.push_back({"p" + std::to_string(Number), {}});
  if (IsOnHost)
    OnHost[Atoms.back().Name] = onHost({1, Product}, Facts.Symbols);
  if (Product.size() == 1) {
    Condition Definition = inAtoms(Facts.Symbols[Product.front()].Definition, Which);
    // These bounds still hold if the cases are left out. The ends of a type would be of no use.
    if (const Interval Range = Facts.Symbols[Product.front()].Range;
        Definition.Kind == Condition::Any && Range.Least > INT_MIN && Range.Most < INT_MAX) {
      const Polynomial Value = Polynomial::symbol(Number);
      Definition = Condition::all({Condition::atMost(std::llround(Range.Least), Value),
                                   Condition::atMost(Value, std::llround(Range.Most)), Definition});
    }
    Atoms[Number].Definition = std::move(Definition);
  }
  return Number;
}

Polynomial Formulas::inAtoms(const Polynomial &Number, Instance Which) {
  // This is zero, but remembers an overflow.
  Polynomial Sum = Number - Number; // NOLINT(misc-redundant-expression)
  for (const auto &[Product, Coefficient] : Number.terms())
    Sum = Sum + Polynomial(Coefficient, Product.empty() ? Product : Monomial{atom(Product, Which)});
  return Sum;
}

Condition Formulas::inAtoms(const Condition &Test, Instance Which) {
  if (Test.Value.isUnwieldy()) {
    IsLoose = true;
    return {};
  }
  Condition Result{Test.Kind, inAtoms(Test.Value, Which), Test.Factor, {}};
  for (const Condition &Part : Test.Parts)
    Result.Parts.push_back(inAtoms(Part, Which));
  return Result;
}

namespace {

/// A space of isl with a place for each of some atoms.
struct AtomSpace {
  std::shared_ptr<isl_local_space> Space;
  std::map<SymbolId, std::pair<isl_dim_type, int>> Places;
  /// It has left out a condition.
  bool IsLoose = false;

  isl_aff *affine(const Polynomial &Number) const {
    isl_aff *Sum = isl_aff_zero_on_domain(isl_local_space_copy(Space.get()));
    for (const auto &[Product, Coefficient] : Number.terms()) {
      isl_val *Value = isl_val_int_from_si(context(), Coefficient);
      Sum = Product.empty() ? isl_aff_set_constant_val(Sum, Value)
                            : isl_aff_set_coefficient_val(Sum, Places.at(Product.front()).first,
                                                          Places.at(Product.front()).second, Value);
    }
    return Sum;
  }

  /// The part of \p Within where \p Test holds, or more if that is unwieldy.
  isl_set *narrow(isl_set *Within, const Condition &Test) {
    if (Test.Kind == Condition::All) {
      // Alternatives come last, so that the rest is not done once for each.
      for (const bool IsChoice : {false, true})
        for (const Condition &Part : Test.Parts)
          Within = (Part.Kind == Condition::Any) == IsChoice ? narrow(Within, Part) : Within;
      return Within;
    }
    if (Test.Kind == Condition::Any) {
      isl_set *Union = isl_set_empty(isl_set_get_space(Within));
      for (const Condition &Part : Test.Parts)
        Union = isl_set_union(Union, narrow(isl_set_universe(isl_set_get_space(Within)), Part));
      const auto AreTooMany = [&] {
        return isl_set_n_basic_set(Within) * isl_set_n_basic_set(Union) > MostCases;
      };
      // This also drops the cases that cannot happen.
      Within = AreTooMany() ? isl_set_coalesce(Within) : Within;
      if (!AreTooMany())
        return isl_set_intersect(Within, Union);
      IsLoose = true;
      isl_set_free(Union);
      return Within;
    }
    if (Test.Value.isUnwieldy()) {
      IsLoose = true;
      return Within;
    }
    isl_aff *Value = affine(Test.Value);
    if (Test.Kind == Condition::Multiple)
      Value = isl_aff_mod_val(Value, isl_val_int_from_si(context(), Test.Factor));
    return isl_set_add_constraint(Within, Test.Kind == Condition::NonNegative
                                              ? isl_inequality_from_aff(Value)
                                              : isl_equality_from_aff(Value));
  }
};

} // namespace

isl_set *Formulas::build(llvm::ArrayRef<Polynomial> Point, const Condition &Constraint) {
  if (QuestionsLeft < 0) {
    HasOverrun = true;
    return nullptr;
  }
  // The coordinates are the first dimensions, and have numbers beyond those of the atoms.
  AtomSpace Whole;
  std::vector<Condition> Parts;
  for (const auto &[Position, Coordinate] : llvm::enumerate(Point)) {
    Whole.Places[Atoms.size() + Position] = {isl_dim_in, Position};
    Parts.push_back(Condition::equal(Polynomial::symbol(Atoms.size() + Position), Coordinate));
  }
  Parts.push_back(Constraint);
  std::set<SymbolId> Used;
  for (std::size_t Next = 0; Next < Parts.size(); ++Next)
    for (const SymbolId Id : Parts[Next].symbols())
      if (Id < Atoms.size() && Used.insert(Id).second && OnHost.count(Atoms[Id].Name) == 0)
        Parts.push_back(Atoms[Id].Definition);

  isl_space *Space = isl_space_params_alloc(context(), 0);
  int Known = 0;
  auto Dimensions = static_cast<int>(Point.size());
  for (const SymbolId Id : Used) {
    const bool IsParameter = OnHost.count(Atoms[Id].Name) != 0;
    Whole.Places[Id] = {IsParameter ? isl_dim_param : isl_dim_in,
                        IsParameter ? Known++ : Dimensions++};
    if (IsParameter)
      Space =
          isl_space_add_param_id(Space, isl_id_alloc(context(), Atoms[Id].Name.c_str(), nullptr));
  }
  Space = isl_space_add_unnamed_tuple_ui(Space, Dimensions);
  Whole.Space = {isl_local_space_from_space(isl_space_copy(Space)), isl_local_space_free};
  isl_set *Set = Whole.narrow(isl_set_universe(Space), Condition::all(std::move(Parts)));
  IsLoose |= Whole.IsLoose;
  return isl_set_coalesce(
      isl_set_project_out(Set, isl_dim_set, Point.size(), Dimensions - Point.size()));
}

IntegerSet Formulas::values(const Polynomial &Number, const Condition &Constraint) {
  return IntegerSet(build(Number, Constraint));
}

IntegerSet Formulas::possible(const Condition &Constraint) {
  return IntegerSet(isl_set_params(build({}, Constraint)));
}

IntegerRelation Formulas::pairs(const std::vector<Polynomial> &From,
                                const std::vector<Polynomial> &To, const Condition &Constraint) {
  std::vector<Polynomial> Both = From;
  llvm::append_range(Both, To);
  isl_set *Set = build(Both, Constraint);
  isl_map *Map = isl_map_from_range(isl_set_intersect_params(Set, invariants().copy()));
  return IntegerRelation(isl_map_move_dims(Map, isl_dim_in, 0, isl_dim_out, 0, From.size()));
}

IntegerSet Formulas::invariants() {
  Condition Known;
  for (const Atom &Item : Atoms)
    if (OnHost.count(Item.Name) != 0)
      Known.Parts.push_back(Item.Definition);
  return possible(Known);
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
  case isl_ast_expr_int: {
    // A formula about numbers this large would overflow when the host evaluates it.
    constexpr double Huge = 0x1p62;
    const auto Value = owned<isl_val_free>(isl_ast_expr_int_get_val(Node.get()));
    return Value && std::abs(isl_val_get_d(Value.get())) < Huge
               ? constant(isl_val_get_num_si(Value.get()))
               : nullptr;
  }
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
  const auto Builder = builderFor(always(), isl_set_get_space(Simple.get()));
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
  const auto Builder = builderFor(always(), isl_set_get_space(Set.get()));
  const auto Convert = [&](isl_pw_aff *Bound) {
    return convert(isl_ast_build_expr_from_pw_aff(Builder.get(), isl_pw_aff_copy(Bound)), OnHost);
  };
  return {Convert(Least.get()), Convert(Most.get())};
}

} // namespace acc2cuda::analysis
