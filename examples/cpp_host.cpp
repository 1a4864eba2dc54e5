// A C++17 host: the streamer in a smart pointer, lambdas as callbacks, and no exception through Roost.
//
//     roost generate world && example_cpp_host world
#include <roost/roost.h>

#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

struct Batch {
    std::string path;
    std::vector<roost_transform> transforms;
};

class World
{
  public:
    explicit World(const char *data)
    {
        roost_renderer renderer{};
        renderer.size = sizeof renderer;
        renderer.user = this;
        renderer.create_batch = [](void *self, const roost_batch_info *info, roost_object *batch) {
            return static_cast<World *>(self)->add(*info, *batch);
        };
        renderer.destroy_batch = [](void *self, roost_object batch) {
            static_cast<World *>(self)->batches_.erase(batch);
        };

        roost_desc desc{};
        desc.size = sizeof desc;
        desc.data_paths = &data;
        desc.data_path_count = 1;
        desc.renderer = &renderer;
        desc.on_log = [](void *, const roost_message *message) { std::cerr << message->text << '\n'; };
        roost_streamer *streamer = nullptr;
        check(roost_create(&desc, &streamer, &error_));
        streamer_.reset(streamer);
    }

    // Roost holds a pointer to it.
    World(const World &) = delete;
    World &operator=(const World &) = delete;

    // Blocks, as a loading screen would.
    void load(const char *map, int col, int row)
    {
        roost_tile_desc tile{};
        tile.size = sizeof tile;
        tile.map = map;
        tile.col = col;
        tile.row = row;
        check(roost_request_tile(streamer_.get(), &tile, nullptr, &error_));
        roost_finish(streamer_.get(), ROOST_OFF);
    }

    const std::map<roost_object, Batch> &batches() const
    {
        return batches_;
    }

  private:
    struct Destroy {
        void operator()(roost_streamer *streamer) const
        {
            roost_destroy(streamer);
        }
    };

    roost_code add(const roost_batch_info &info, roost_object &batch) noexcept
    {
        try {
            batch = ++last_batch_;
            batches_.emplace(batch, Batch{info.path, {info.transforms, info.transforms + info.count}});
            return ROOST_OK;
        } catch (const std::exception &) {
            return ROOST_NO_MEMORY;
        }
    }

    void check(roost_code code) const
    {
        if (code != ROOST_OK)
            throw std::runtime_error(error_.message);
    }

    roost_error error_{};
    roost_object last_batch_ = 0;
    std::map<roost_object, Batch> batches_;
    std::unique_ptr<roost_streamer, Destroy> streamer_; // last, since its end calls destroy_batch
};

} // namespace

int main(int argc, char **argv)
{
    try {
        World world(argc > 1 ? argv[1] : "world");
        world.load("storm", 32, 32);
        std::size_t instances = 0;
        for (const auto &[object, batch] : world.batches())
            instances += batch.transforms.size();
        std::cout << instances << " instances in " << world.batches().size() << " batches\n";
        return instances == 0;
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
