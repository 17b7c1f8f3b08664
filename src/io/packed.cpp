// Files inside files: gzip through zlib, and tar and zip (NumPy's .npz is one) through libarchive.
#define ZLIB_CONST
#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <array>
#include <filesystem>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "io/formats.hpp"

namespace kplab::io {
namespace {

/// Joins the blocks that `next(block, size)` fills, until it returns 0 for their length.
template <class Next>
std::string collect(const InputFile& file, const Next& next) {
  // A string that grows is held twice for a moment, and the values need room too.
  const double most_bytes = host::available_memory_bytes() / 3;
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t length = next(block.data(), block.size())) {
    if (static_cast<double>(bytes.append(block.data(), length).size()) > most_bytes) {
      file.fail(fmt::format("it unpacks to over {}, a third of the free memory; unpack it to a disk first",
                            format_bytes(most_bytes)));
    }
  }
  return bytes;
}

InputFile gunzipped(const InputFile& file) {
  constexpr int with_gzip_header = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, with_gzip_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::string_view unread = file.bytes();
  bool ended = false;
  const auto next = [&](char* block, std::size_t size) {
    stream.next_out = reinterpret_cast<Bytef*>(block);
    stream.avail_out = size;
    while (!ended && stream.avail_out > 0) {
      stream.next_in = reinterpret_cast<const Bytef*>(unread.data());
      stream.avail_in = std::min<std::size_t>(unread.size(), 1 << 30);
      const int status = inflate(&stream, Z_NO_FLUSH);
      unread.remove_prefix(reinterpret_cast<const char*>(stream.next_in) - unread.data());
      if (status == Z_BUF_ERROR) file.fail("it is truncated: the file ends before its gzip data do");
      if (status == Z_STREAM_END) {  // Another stream may follow, or tar's padding.
        ended = unread.find_first_not_of('\0') == std::string_view::npos;
        inflateReset(&stream);
      } else if (status != Z_OK) {
        file.fail(fmt::format("it is a damaged gzip file ({})",
                              stream.msg != nullptr ? stream.msg : zError(status)));
      }
    }
    return size - stream.avail_out;
  };
  return InputFile::from_bytes(file.name(), collect(file, next));
}

/// One trip through an archive. libarchive is loaded only now, so kplab builds and runs without it.
class Archive {
 public:
  explicit Archive(const InputFile& file) : file_(file) {
    call<int>("archive_read_support_format_tar", handle_.get());
    call<int>("archive_read_support_format_zip", handle_.get());
    checked(call<int>("archive_read_open_memory", handle_.get(), file.bytes().data(), file.bytes().size()));
  }

  /// Moves to the next file that is no folder, link or note of macOS, and gives its name. Empty at the end.
  std::string next() {
    constexpr int end_of_archive = 1;
    for (void* entry = nullptr;
         checked(call<int>("archive_read_next_header", handle_.get(), &entry)) != end_of_archive;) {
      const char* stored = call<const char*>("archive_entry_pathname", entry);
      std::string name = stored != nullptr && *stored != '\0' ? stored : "?";
      std::ranges::replace_if(
          name, [](unsigned char letter) { return letter < ' '; }, '?');
      const bool hidden = std::filesystem::path(name).filename().string().starts_with('.');
      if (S_ISREG(call<mode_t>("archive_entry_filetype", entry)) && !hidden) return name;
    }
    return "";
  }

  std::string contents() {
    return collect(file_, [&](char* block, std::size_t size) {
      return checked(call<ssize_t>("archive_read_data", handle_.get(), block, size), 0);
    });
  }

 private:
  template <class Result, class... Arguments>
  static Result call(const char* function, Arguments... arguments) {
    static void* const library = dlopen("libarchive.so.13", RTLD_NOW);
    void* address = library != nullptr ? dlsym(library, function) : nullptr;
    if (address == nullptr)
      throw MachineError(
          "reading a tar, zip or .npz file needs libarchive (on Debian, libarchive13); install it, or unpack "
          "the file first");
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
  }

  /// A mere warning about a header, such as a name in another encoding, has the status -20.
  ssize_t checked(ssize_t status, ssize_t lowest = -20) const {
    if (status >= lowest) return status;
    const char* why = call<const char*>("archive_error_string", handle_.get());
    file_.fail(fmt::format("it is a damaged archive ({})", why != nullptr ? trim(why) : "truncated"));
  }

  const InputFile& file_;
  std::shared_ptr<void> handle_{call<void*>("archive_read_new"), [](void* handle) {
                                  if (handle != nullptr) call<int>("archive_read_free", handle);
                                }};
};

/// The one file that holds an array. The SuiteSparse collection keeps NAME/NAME.mtx beside NAME_b.mtx and
/// others.
std::string choose_member(const InputFile& file, const std::vector<std::string>& names) {
  std::vector<std::string> arrays;
  for (const std::string& name : names) {
    const std::filesystem::path path(name);
    if (name == "[Content_Types].xml" || name == "mimetype")
      file.fail("it is a workbook or a document, such as .xlsx; save the sheet as .csv");
    if (name == "format.npy" && std::ranges::count(names, "shape.npy") != 0) {
      file.fail(
          fmt::format("it is SciPy's sparse matrix; convert it in Python: import scipy.io, scipy.sparse; "
                      "scipy.io.mmwrite('a.mtx', scipy.sparse.load_npz('{}'))",
                      file.name()));
    }
    if (path.extension() == ".mtx" && path.stem() == path.parent_path().filename()) arrays.push_back(name);
  }
  if (arrays.size() == 1) return arrays[0];
  arrays = names;
  if (names.size() > 1) {
    constexpr std::array extensions{".npy", ".mtx", ".csv", ".tsv", ".png", ".pgm", ".ppm"};
    std::erase_if(arrays, [&](const std::string& name) {
      return std::count(extensions.begin(), extensions.end(), extension_of(name)) == 0;
    });
  }
  if (arrays.size() == 1) return arrays[0];
  if (names.empty()) file.fail("the archive holds no file");
  const std::string holds =
      fmt::format("it holds {} files, such as {} and {}", names.size(), excerpt(names[0]), excerpt(names[1]));
  if (extension_of(file.name()) != ".npz") file.fail(holds + "; unpack it, and name one");
  file.fail(
      fmt::format("{}; take one out in Python: import numpy; numpy.save('a.npy', numpy.load('{}')['{}'])",
                  holds, file.name(), std::filesystem::path(names[0]).stem().string()));
}

bool is_archive(std::string_view bytes) {
  constexpr std::size_t tar_magic_at = 257;
  return bytes.starts_with("PK\x03\x04") ||
         (bytes.size() > tar_magic_at && bytes.substr(tar_magic_at).starts_with("ustar") &&
          bytes[tar_magic_at - 1] == '\0');
}

}  // namespace

InputFile unpacked(const InputFile& packed, Sink& sink) {
  InputFile file = packed.bytes().starts_with("\x1f\x8b") ? gunzipped(packed) : packed;
  if (!is_archive(file.bytes())) return file;
  std::vector<std::string> names;
  for (Archive archive(file); !names.emplace_back(archive.next()).empty();) continue;
  names.pop_back();
  const std::string chosen = choose_member(file, names);
  if (names.size() > 1)
    sink.note(fmt::format("{}: of its {} files, {} is read", file.name(), names.size(), chosen));
  Archive archive(file);
  while (archive.next() != chosen) continue;
  return InputFile::from_bytes(file.name() + '/' + chosen, archive.contents());
}

}  // namespace kplab::io
