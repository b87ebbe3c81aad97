#include "Driver/LinkInputs.h"

#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace acc2cuda::driver {

using llvm::StringRef;

static Arguments valuesOf(const Arguments &Words, StringRef Option) {
  Arguments Values;
  for (const auto &[Position, Word] : llvm::enumerate(Words))
    if (StringRef(Word).starts_with(Option))
      Values.push_back(Word == Option && Position + 1 < Words.size() ? Words[Position + 1]
                                                                     : Word.substr(Option.size()));
  return Values;
}

/// A thin archive holds only their names.
static Arguments membersOrItself(const std::string &File) {
  const auto Bytes = llvm::MemoryBuffer::getFile(File);
  if (!Bytes || !(*Bytes)->getBuffer().starts_with(llvm::object::ThinArchiveMagic))
    return {File};
  llvm::Error Failure = llvm::Error::success();
  const llvm::object::Archive Library((*Bytes)->getMemBufferRef(), Failure);
  Arguments Members;
  if (!Failure)
    for (const llvm::object::Archive::Child &Member : Library.children(Failure))
      Members.push_back(llvm::expectedToOptional(Member.getFullName()).value_or(""));
  llvm::consumeError(std::move(Failure));
  return Members;
}

Arguments filesOfLink(const Arguments &Words, StringRef ToolkitLibraries) {
  Arguments Files = Words;
  for (const std::string &Directory : valuesOf(Words, "-L"))
    for (const std::string &Name : valuesOf(Words, "-l"))
      for (const char *Extension : {".so", ".a"})
        if (!llvm::sys::fs::equivalent(Directory, ToolkitLibraries))
          Files.push_back(Directory + "/lib" + Name + Extension);
  llvm::erase_if(Files,
                 [](const std::string &File) { return !llvm::sys::fs::is_regular_file(File); });
  llvm::SetVector<std::string, Arguments, std::set<std::string>> Distinct;
  for (const std::string &File : Files)
    Distinct.insert_range(membersOrItself(File));
  return Distinct.takeVector();
}

Arguments filesHolding(const Arguments &Files, StringRef Marker) {
  Arguments Found;
  for (const std::string &File : Files)
    if (const auto Bytes = llvm::MemoryBuffer::getFile(File);
        Bytes && (*Bytes)->getBuffer().contains(Marker))
      Found.push_back(File);
  return Found;
}

/// What cannot be read is the linker's business.
static bool callsFork(llvm::MemoryBufferRef Bytes) {
  using namespace llvm::object;
  const std::optional<std::unique_ptr<Binary>> File = llvm::expectedToOptional(createBinary(Bytes));
  if (const auto *Library = File ? llvm::dyn_cast<Archive>(File->get()) : nullptr) {
    llvm::Error Failure = llvm::Error::success();
    bool Found = false;
    for (const Archive::Child &Member : Library->children(Failure))
      if (const auto Inner = llvm::expectedToOptional(Member.getMemoryBufferRef()))
        Found |= callsFork(*Inner);
    llvm::consumeError(std::move(Failure));
    return Found;
  }
  const auto *Object = File ? llvm::dyn_cast<ELFObjectFileBase>(File->get()) : nullptr;
  return Object && Object->isRelocatableObject() &&
         llvm::any_of(Object->symbols(), [](const SymbolRef &Symbol) {
           return llvm::is_contained<StringRef>(
               {"fork", "_Fork", "forkpty", "daemon"},
               llvm::expectedToOptional(Symbol.getName()).value_or(""));
         });
}

bool callsFork(const Arguments &Files) {
  return llvm::any_of(Files, [](const std::string &File) {
    const auto Bytes = llvm::MemoryBuffer::getFile(File);
    return Bytes && callsFork((*Bytes)->getMemBufferRef());
  });
}

} // namespace acc2cuda::driver
