// A light region also does the work of those that directly follow it, in one kernel, if all of
// their data is on the device already. They still carry out their clauses, and leave out their
// launches.
//
//   region { launch { for (i...) b[i] = 2 * a[i]; } }  region { launch { for (i...) b[i] += 1; } }
// becomes
//   region { if (runsAhead(1)) launch { for (i...) { b[i] = 2 * a[i]; b[i] += 1; } } else ... }
//   region { if (!wasRunAhead()) ... }
#include "Transforms/Host/JoinedKernel.h"
#include "Transforms/Host/RunAhead.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

void joinRegions(Region &Code, PassContext &Context) {
  const analysis::Surroundings &Around = Context.Host.of(Code);
  joinCalls(Around, Context.Report);
  if (!Around.Next || !loneKernelOf(*Around.Own))
    return;
  JoinedKernel Joined(*Around.Own);
  std::set<std::string> Sections;
  for (const HostStmt *Next = Around.Next; Next && Joined.add(*Next);
       Next = Context.Host.of(*Next->Directive).Next)
    addSections(*Next->Directive, Sections);
  if (!Joined.Followers.empty())
    Joined.install({sharingTest(Code, Sections)}, Context.Report);
}

} // namespace acc2cuda::transforms
