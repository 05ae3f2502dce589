#include "cuseam/fake_driver/profiles/machine_file.h"

#include <gmock/gmock.h>

#include "cuseam/tests/support/processes.h"

namespace cuseam {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

MachineDescription Parse(const std::string& text) {
  return ValueOrThrow(ParseMachineFile(text, "m"));
}

std::string ErrorOf(const std::string& text) {
  const Result<MachineDescription> machine = ParseMachineFile(text, "m");
  return machine ? "accepted" : machine.error().message;
}

TEST(Settings, AReleaseHasManySpellings) {
  for (const char* text : {"12.2", "12020", "r535", " R535 ", "535", "535.104.05"}) {
    EXPECT_EQ(ValueOrThrow(ParseRelease(text)).version, 12020) << text;
  }
  for (const char* text : {"", "12", "12.20", "11.7", "12021", "r536", "535.x", "535.1.2.3"}) {
    EXPECT_THAT(ParseRelease(text).error().message, HasSubstr("11.4, 11.8, 12.0")) << text;
  }
}

TEST(Settings, SoHasAListOfGpus) {
  const auto gpus = [](const char* text) {
    const Result<MachineDescription> machine = DescribeMachine("newest", text);
    return machine ? FormatGpus(*machine) : machine.error().message;
  };
  EXPECT_EQ(gpus(" 2 X a100 , l4"), "2xA100,1xL4");
  EXPECT_EQ(gpus("8"), "8xH100");
  EXPECT_EQ(gpus("0"), "0");
  EXPECT_EQ(gpus("72xB200"), "72xB200");
  for (const char* text : {"73xH100", "40xH100,33xL4", "99999999999999999999999xH100"}) {
    EXPECT_THAT(gpus(text), HasSubstr("at most 72")) << text;
  }
  for (const char* text : {"", "2x", "xH100", "-1xH100", "1xP100", "H100,"}) {
    EXPECT_THAT(gpus(text), HasSubstr("H100, H200, A100, L4, B200")) << text;
  }
}

TEST(Settings, OnlyLikeGpusWithNvlinkDefaultToASwitch) {
  EXPECT_EQ(Parse("gpus = 1").EffectiveTopology(), Topology::kPcie);
  EXPECT_EQ(Parse("gpus = 2").EffectiveTopology(), Topology::kNvSwitch);
  EXPECT_EQ(Parse("gpus = '2xL4'").EffectiveTopology(), Topology::kPcie);
  EXPECT_EQ(Parse("gpus = ['H100', 'A100']").EffectiveTopology(), Topology::kPcie);
}

TEST(MachineFile, NumbersAndTextMeanTheSame) {
  for (const char* value : {"13.0", "'13.0'", "13000", "580", "'r580'"}) {
    EXPECT_EQ(Parse(std::string("driver = ") + value).release.version, 13000) << value;
  }
  EXPECT_EQ(Parse("driver = 12.2").release.version, 12020);
  EXPECT_EQ(Parse("init_error = 'system_not_ready'").init_error, CUDA_ERROR_SYSTEM_NOT_READY);
}

TEST(MachineFile, CaseSpacesABomAndCrlfMakeNoDifference) {
  EXPECT_EQ(FormatMachineFile(
                Parse("\xef\xbb\xbf  DRIVER = ' Stub '\r\nInit-Error=802\r\nHide='CUINIT'\r\n")),
            FormatMachineFile(Parse("driver = 'stub'\ninit_error = 802\nhide = ['cuInit']")));
}

TEST(MachineFile, ReadsUtf16InEitherOrder) {
  const std::u16string text =
      u"\ufeffgpus = 'x' # \xd83d cut\r\n[gpu.x]\r\nname = '\u00e9\U0001f600' # \xd83d";
  for (const int first_shift : {0, 8}) {
    std::string bytes;
    for (const char16_t unit : text) {
      bytes +=
          {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
    }
    const std::string path = test::WriteTemporary("wide.toml", bytes);
    EXPECT_EQ(ValueOrThrow(LoadMachineFile(path)).gpus[0].name, "\u00e9\U0001f600");
  }
}

TEST(MachineFile, AReleaseIsReadAsItIsWritten) {
  for (const char* text :
       {"driver = 12.10", "\uFEFFdriver = 12.10\r\n", "# é\n\tnvml=12.10 # é", "runtime = 12.10"}) {
    EXPECT_THAT(ErrorOf(text), AllOf(HasSubstr("unknown r"), HasSubstr("'12.10'"))) << text;
  }
  EXPECT_EQ(Parse("\uFEFFdriver = 12.0 # é").release.version, 12000);
}

TEST(MachineFile, EachErrorHasItsPlaceAndTheValidValues) {
  EXPECT_THAT(ErrorOf("\ndriver = 12.11"), AllOf(StartsWith("m:2:10: "), HasSubstr("13.2")));
  EXPECT_THAT(ErrorOf("drivr = 12.2"), AllOf(StartsWith("m:1:"), HasSubstr("driver, gpus")));
  EXPECT_THAT(ErrorOf("[machine]\ndriver = 12.2"), HasSubstr("unknown key 'machine'"));
  EXPECT_THAT(ErrorOf("hide = [\n'cuInit',\n'cuMemAlloc_v2']"),
              AllOf(StartsWith("m:3:1: "), HasSubstr("The nearest is cuMemAlloc")));
  EXPECT_THAT(ErrorOf("gpus = 8xH100"), AllOf(StartsWith("m:1:9: "), HasSubstr("\"8xH100\"")));
  EXPECT_THAT(ErrorOf("driver = 12.2\nDriver = 12.4"), HasSubstr("given twice"));
  EXPECT_THAT(ErrorOf("gpu = '8xH100'"), HasSubstr("gpus = \"8xH100\""));
  EXPECT_THAT(ErrorOf("format = 2"), HasSubstr("reads format 1"));
  EXPECT_THAT(ErrorOf("timeout = nan"), HasSubstr("seconds above 0"));
  EXPECT_THAT(ErrorOf("[gpu.h100]"), HasSubstr("built in"));
  EXPECT_THAT(ErrorOf("[gpu.x]\nmemory = 40"), AllOf(StartsWith("m:2:10: "), HasSubstr("40GiB")));
  EXPECT_THAT(ErrorOf("[gpu.x]\nsm_count = 8\ngpcs = [8, 8]"), HasSubstr("hold 16 SMs"));
}

TEST(MachineFile, AnAccentedOrCyrillicLetterIsNeverTakenForASpace) {
  for (const std::string letter : {"\u00e9", "\u0359", "\u0416"}) {
    EXPECT_THAT(ErrorOf("driver =" + letter + "12.2"), StartsWith("m:1:9: "));
    EXPECT_THAT(ErrorOf(letter + "driver = 12.2"), StartsWith("m:1:1: "));
    EXPECT_THAT(ErrorOf("driver = \"\"\"\\\n" + letter + "12.2\"\"\""), HasSubstr(letter));
  }
}

TEST(MachineFile, RefusesWhatIsPastItsLimits) {
  EXPECT_EQ(ErrorOf(std::string(kMaxMachineFileSize, '\n')), "accepted");
  EXPECT_THAT(LoadMachineFile("/dev/zero").error().message, HasSubstr("at most 1 MiB"));
  EXPECT_THAT(LoadMachineFile("/").error().message, HasSubstr("Is a directory"));
  std::string deep = "a";
  for (int i = 0; i < 200000; ++i) deep += ".a";
  EXPECT_THAT(ErrorOf(deep + " = 1"), StartsWith("m:1:"));
}

// Users have stored files like this one. It must open whole in every release: never edit it.
TEST(MachineFile, Format1OpensWholeAndSurvivesARoundTrip) {
  const MachineDescription stored =
      ValueOrThrow(LoadMachineFile("fake_driver/profiles/testdata/format1.toml"));
  for (const MachineDescription& machine : {stored, Parse(FormatMachineFile(stored))}) {
    EXPECT_EQ(FormatDriver(machine), "12.8");
    EXPECT_EQ(FormatGpus(machine), "2xH100,1xslice");
    EXPECT_EQ(machine.topology, Topology::kFabric);
    EXPECT_FALSE(machine.HasImexChannel());
    EXPECT_EQ(machine.multicast_slots, 4);
    EXPECT_THAT(machine.hidden, testing::ElementsAre("cuMulticastCreate"));
    EXPECT_EQ(machine.init_error, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    EXPECT_EQ(machine.nvml, ValueOrThrow(ParseRelease("12.2")));
    EXPECT_EQ(machine.kernels, KernelPolicy::kSkip);
    EXPECT_THAT(machine.stand_ins,
                testing::ElementsAre("fake_driver/profiles/testdata/my \"kernels\".so"));
    EXPECT_EQ(machine.timeout_seconds, 2.5);

    const GpuModel& slice = machine.gpus.back();
    EXPECT_EQ(slice.name, "A \"slice\"\\");
    EXPECT_EQ(slice.memory, std::uint64_t{20} << 30);
    EXPECT_EQ(slice.compute_capability(), 86);
    EXPECT_EQ(slice.sm_count(), 28);
    EXPECT_THAT(slice.gpcs, testing::ElementsAre(14, 12));
    EXPECT_EQ(slice.nvlinks, 0);
    EXPECT_EQ(slice.Attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE), 1000000);
    EXPECT_EQ(slice.Attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE), 41943040);
  }
}

}  // namespace
}  // namespace cuseam
