#include "Simulator/Symbols.h"

#include <dlfcn.h>
#include <fstream>
#include <link.h>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace acc2cuda::simulator {

template <typename T>
static std::vector<T> readAt(std::ifstream &File, std::size_t Offset, std::size_t Bytes) {
  std::vector<T> Items(Bytes / sizeof(T));
  File.seekg(static_cast<std::streamoff>(Offset))
      .read(reinterpret_cast<char *>(Items.data()), static_cast<std::streamsize>(Bytes));
  return Items;
}

static std::string lookUp(const void *Function) {
  Dl_info Unused{};
  link_map *Owner = nullptr;
  if (dladdr1(Function, &Unused, reinterpret_cast<void **>(&Owner), RTLD_DL_LINKMAP) == 0)
    return "";
  std::ifstream File(*Owner->l_name != '\0' ? Owner->l_name : "/proc/self/exe", std::ios::binary);
  const Elf64_Ehdr Header = readAt<Elf64_Ehdr>(File, 0, sizeof Header).front();
  const auto Sections =
      readAt<Elf64_Shdr>(File, Header.e_shoff, Header.e_shnum * sizeof(Elf64_Shdr));
  for (const Elf64_Shdr &Table : Sections) {
    if (Table.sh_type != SHT_SYMTAB)
      continue;
    const auto Names =
        readAt<char>(File, Sections[Table.sh_link].sh_offset, Sections[Table.sh_link].sh_size);
    for (const Elf64_Sym &Symbol : readAt<Elf64_Sym>(File, Table.sh_offset, Table.sh_size))
      if (ELF64_ST_TYPE(Symbol.st_info) == STT_FUNC &&
          Owner->l_addr + Symbol.st_value == reinterpret_cast<Elf64_Addr>(Function))
        return &Names[Symbol.st_name];
  }
  return "";
}

const char *symbolAt(const void *Function) {
  static std::mutex Lock;
  static auto &Known = *new std::map<const void *, std::string>;
  const std::scoped_lock Guard(Lock);
  const auto [Entry, IsNew] = Known.try_emplace(Function);
  if (IsNew)
    Entry->second = lookUp(Function);
  return Entry->second.empty() ? nullptr : Entry->second.c_str();
}

} // namespace acc2cuda::simulator
