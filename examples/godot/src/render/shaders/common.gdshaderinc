// The start of every shader. shaders.c defines one of OPAQUE, CUTOUT, MIX, MIX_DEPTH, ADD and MULTIPLY.
shader_type spatial;

#if defined(OPAQUE)
render_mode cull_back, diffuse_lambert, specular_disabled;
#elif defined(CUTOUT)
render_mode cull_disabled, diffuse_lambert, specular_disabled;
#elif defined(MIX)
render_mode cull_disabled, diffuse_lambert, specular_disabled, blend_mix, depth_draw_never;
#elif defined(MIX_DEPTH)
render_mode cull_disabled, diffuse_lambert, specular_disabled, blend_mix, depth_draw_always;
#elif defined(ADD)
render_mode cull_disabled, unshaded, fog_disabled, blend_premul_alpha, depth_draw_never;
#elif defined(MULTIPLY)
render_mode cull_disabled, unshaded, fog_disabled, blend_mul, depth_draw_never;
#endif

uniform sampler2D layer0 : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D layer1 : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D layer2 : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D layer3 : hint_default_white, filter_linear_mipmap, repeat_enable;

// The game combines texels as they are stored, so only the result is made linear.
vec3 to_output(vec3 stored) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return stored;
#else
	return stored * (stored * (stored * 0.305306 + 0.682171) + 0.012523);
#endif
}

// Wrapping is a part of a sampler's declaration, so clamping here saves a shader for each combination.
vec4 sample_layer(sampler2D image, vec2 uv, vec2 repeats) {
	vec2 margin = min(max(0.5 / vec2(textureSize(image, 0)), fwidth(uv)), 0.5);
	return texture(image, mix(clamp(uv, margin, 1.0 - margin), uv, repeats));
}

vec3 unit(vec3 v) {
	return v / max(length(v), 1e-6);
}

vec2 sphere_map(mat4 model_to_view, vec3 position, vec3 normal) {
	vec3 seen = unit((model_to_view * vec4(position, 1.0)).xyz);
	return 0.5 + 0.5 * unit(reflect(seen, unit(mat3(model_to_view) * normal)) + vec3(0.0, 0.0, 1.0)).xy;
}
