// One draw of a model, or its particles. `data` is a model_uniforms.
uniform vec4 data[16];
#define TINT data[0]
#define CUTOFF data[1].x
#define IS_KEYED (data[1].y > 0.0)
#define LAYER_COUNT data[1].z
#define IS_TWO_SIDED (data[1].w > 0.0)
#define LIT data[2].x
#define COLOR_BY_ALPHA data[2].y
#define COVERS data[2].z
#define IS_PARTICLE (data[2].w > 0.0)
#define HAS_EXTRAS (data[2].w > 1.0)
#define INDOORS data[3]

varying vec4 uv01;
varying vec4 uv23;
varying flat vec4 indoors;
varying float cutoff;

vec2 layer_uv(int layer, vec2 first, vec2 second, vec2 sphere) {
	float source = data[4 + layer].y;
	vec3 uv = vec3(source == 0.0 ? first : second, 1.0);
	return source == 2.0 ? sphere : vec2(dot(uv, data[8 + 2 * layer].xyz), dot(uv, data[9 + 2 * layer].xyz));
}

// By roost_combiner, and COMBINE_ALPHA.
vec4 combine(vec4 c, vec4 t, float how, float first_alpha) {
	if (how == 1.0) return c * t;
	if (how == 2.0) return vec4(mix(t.rgb, c.rgb, c.a), c.a);
	if (how == 3.0) return c + t;
	if (how == 4.0) return c * t * 2.0;
	if (how == 5.0) return vec4(mix(c.rgb, t.rgb, c.a), c.a);
	if (how == 6.0) return vec4(c.rgb * t.rgb * 2.0, c.a);
	if (how == 7.0) return vec4(c.rgb + t.rgb, c.a);
	if (how == 8.0) return vec4(c.rgb + t.rgb * t.a, c.a);
	if (how == 9.0) return vec4(c.rgb + t.rgb * t.a * (1.0 - first_alpha), c.a);
	if (how == 10.0) return vec4(c.rgb * mix(2.0 * t.rgb, vec3(1.0), first_alpha), c.a);
	if (how == 11.0) return vec4(c.rgb, c.a * t.a);
	return vec4(c.rgb * t.rgb, c.a);
}

void vertex() {
	vec2 sphere = sphere_map(MODELVIEW_MATRIX, VERTEX, NORMAL);
	uv01 = vec4(layer_uv(0, UV, UV2, sphere), layer_uv(1, UV, UV2, sphere));
	uv23 = vec4(layer_uv(2, UV, UV2, sphere), layer_uv(3, UV, UV2, sphere));
	indoors = INDOORS + INSTANCE_CUSTOM;
	cutoff = CUTOFF;
	if (HAS_EXTRAS) {
		uv23.xy = CUSTOM0.xy;
		cutoff = CUSTOM0.z;
	}
#if !defined(OPAQUE) && !defined(CUTOUT)
	// Godot cannot hide one surface, so a hidden draw shrinks to a point.
	VERTEX *= step(0.0001, TINT.a);
#endif
}

void fragment() {
	// In Compatibility, a MultiMesh with custom data but no colours has stray bytes in COLOR.
	vec4 c = IS_PARTICLE ? TINT * COLOR : TINT;
	vec4 first = sample_layer(layer0, uv01.xy, data[4].zw);
	if (LAYER_COUNT > 0.0) c = combine(c, first, data[4].x, first.a);
	if (LAYER_COUNT > 1.0) c = combine(c, sample_layer(layer1, uv01.zw, data[5].zw), data[5].x, first.a);
	if (LAYER_COUNT > 2.0) c = combine(c, sample_layer(layer2, uv23.xy, data[6].zw), data[6].x, first.a);
	if (LAYER_COUNT > 3.0) c = combine(c, sample_layer(layer3, uv23.zw, data[7].zw), data[7].x, first.a);

#ifndef OPAQUE
	// Small mips blur a cut-out's alpha, and would leave distant trees bare: ease the cutoff for them.
	vec2 texels = fwidth(uv01.xy) * 256.0;
	float blur = IS_KEYED ? clamp(log2(max(texels.x, texels.y) + 1e-6) / 3.0, 0.0, 1.0) : 0.0;
	if (c.a < mix(cutoff, min(cutoff, 0.4), blur) || !(FRONT_FACING || IS_TWO_SIDED || IN_SHADOW_PASS)) discard;
#endif
	c = clamp(c, 0.0, 1.0);

#if defined(ADD)
	// Not by PREMUL_ALPHA_FACTOR, which does not compile in Godot 4.6's Compatibility renderer.
	ALBEDO = to_output(c.rgb) * mix(1.0, c.a, COLOR_BY_ALPHA);
	ALPHA = c.a * COVERS;
#elif defined(MULTIPLY)
	ALBEDO = to_output(c.rgb * COVERS);
	ALPHA = 1.0;
#else
	ALBEDO = to_output(c.rgb * LIT * (1.0 - indoors.a));
	EMISSION = to_output(c.rgb * mix(vec3(1.0), 1.25 * indoors.rgb * indoors.a, LIT));
	SPECULAR = 0.0;
#ifndef OPAQUE
	// Godot turns the normal of a back face round. Leaves are made to be lit alike on both sides.
	NORMAL = IS_PARTICLE ? VIEW_MATRIX[1].xyz : FRONT_FACING ? NORMAL : -NORMAL;
#endif
#if defined(MIX) || defined(MIX_DEPTH)
	ALPHA = c.a;
#endif
#endif
}
