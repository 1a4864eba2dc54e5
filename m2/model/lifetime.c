#include "model.h"

const roost_model *roost_model_retain(const roost_model *model)
{
    if (model)
        atomic_fetch_add_explicit(&rst_model_of(model)->references, 1, memory_order_relaxed);
    return model;
}

void roost_model_release(const roost_model *model)
{
    rst_model *whole = rst_model_of(model);
    if (!model || atomic_fetch_sub_explicit(&whole->references, 1, memory_order_acq_rel) != 1)
        return;
    for (uint32_t i = 0; whole->has_anim_files && i < model->sequence_count; i++)
        whole->release(whole->sequence_keys[i].block);
    if (whole->emitters)
        rst_release_emitters(whole);
    whole->release(whole->key_block);
    whole->release((void *)model->mesh);
    whole->release(whole);
}

size_t rst_model_size(const roost_model *model)
{
    return atomic_load_explicit(&rst_model_of(model)->size, memory_order_relaxed);
}
