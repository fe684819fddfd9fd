#include "output/benchmark_file.hpp"

#include "output/files.hpp"

#include <nlohmann/json.hpp>

namespace lockstep {

void write_benchmarks(const std::filesystem::path& file, const std::vector<Measurement>& measurements) {
    nlohmann::ordered_json json{{"format", stored_format}, {"version", LOCKSTEP_VERSION}};
    for (const Measurement& measured : measurements) {
        const Summary& summary = measured.summary;
        json["benchmarks"].push_back(
            {{"physics", summary.physics},
             {"scenario", measured.benchmark},
             {"backend", name_of(summary.execution.backend)},
             {"device", summary.device},
             {"precision", name_of(summary.execution.precision)},
             {"threads", summary.execution.threads},
             {"item", summary.item},
             {"items", measured.items},
             {"steps", summary.now.steps},
             {(summary.work.empty() ? "item_steps" : summary.work) + "_per_second", summary.items_per_second},
             {"target", measured.target},
             {"share_of_ceiling", measured.share_of_ceiling},
             {"bytes_per_item", summary.bytes_per_item},
             {"setup_s", summary.timing.setup},
             {"stepping_s", summary.timing.stepping},
             {"passed", measured.is_right()},
             {"ceilings",
              {{"bytes_per_second", measured.ceilings.bytes_per_second},
               {"operations_per_second", measured.ceilings.operations_per_second},
               {"seconds_per_launch", measured.ceilings.seconds_per_launch}}}});
    }
    write_text(file, json.dump(2) + "\n");
}

void write_scalings(const std::filesystem::path& file, const std::vector<Scaling>& scalings) {
    nlohmann::ordered_json json{{"format", stored_format}, {"version", LOCKSTEP_VERSION}};
    for (const Scaling& scaling : scalings) {
        json["scaling"].push_back({{"name", scaling.name},
                                   {"backend", name_of(scaling.execution.backend)},
                                   {"ranks", scaling.execution.ranks.count},
                                   {"threads", scaling.execution.threads},
                                   {"unit", scaling.unit},
                                   {"one_rank", scaling.alone},
                                   {"all_ranks", scaling.together},
                                   {"efficiency", scaling.efficiency()},
                                   {"ceiling", scaling.ceiling()},
                                   {"bytes_on_one_rank", scaling.bytes_alone},
                                   {"bytes_per_rank", scaling.bytes_of_largest_rank},
                                   {"passed", scaling.is_right}});
    }
    write_text(file, json.dump(2) + "\n");
}

} // namespace lockstep
