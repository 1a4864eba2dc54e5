// One material of a building. `data` is a building_uniforms.
uniform vec4 data[3];
#define UV_SOURCES data[0].xyz
#define FORMULA int(data[0].w)
#define REPEATS data[1].xy
#define CUTOFF data[1].z
#define IS_TWO_SIDED (data[1].w > 0.0)
#define LIT data[2].x
#define BRIGHTNESS data[2].y

varying vec4 uv01;
varying vec3 uv2_and_weight;
varying vec4 light; // what is baked, and the share of daylight

vec2 choose_uv(float source, vec2 first, vec2 second, vec2 sphere, vec2 third) {
	return source == 0.0 ? first : source == 1.0 ? second : source == 2.0 ? sphere : third;
}

// CUSTOM0 has the third UV, the weight, and the three bytes of the group's ambient light as one number.
void vertex() {
	vec2 sphere = sphere_map(MODELVIEW_MATRIX, VERTEX, NORMAL);
	uv01 = vec4(choose_uv(UV_SOURCES.x, UV, UV2, sphere, CUSTOM0.xy),
			choose_uv(UV_SOURCES.y, UV, UV2, sphere, CUSTOM0.xy));
	uv2_and_weight = vec3(choose_uv(UV_SOURCES.z, UV, UV2, sphere, CUSTOM0.xy), CUSTOM0.z);
	vec3 ambient = mod(floor(CUSTOM0.w / vec3(65536.0, 256.0, 1.0)), 256.0) / 255.0;
	vec4 lit = vec4(2.0 * COLOR.rgb + ambient * (1.0 - COLOR.a), COLOR.a);
	light = BRIGHTNESS * mix(vec4(1.0, 1.0, 1.0, 0.0), lit, LIT);
}

// By roost_building_shader. Sun highlights are left out.
void fragment() {
	vec4 a = sample_layer(layer0, uv01.xy, REPEATS);
	vec3 base = a.rgb;
	vec3 adds = vec3(0.0);
	int formula = FORMULA;
	if (formula > 2 && formula != 4) {
		vec4 b = sample_layer(layer1, uv01.zw, REPEATS);
		vec4 c = sample_layer(layer2, uv2_and_weight.xy, REPEATS);
		float w = uv2_and_weight.z;
		vec4 m = mix(b, a, w);
		if (formula == 3) adds = b.rgb * a.a;
		if (formula == 5 || formula == 12) adds = a.rgb * b.rgb * a.a;
		if (formula == 6 || formula == 18) base = mix(mix(a.rgb, b.rgb, b.a), a.rgb, w);
		if (formula == 7 || formula == 13) base = m.rgb;
		if (formula == 7) adds = m.rgb * c.rgb * m.a;
		if (formula == 9) adds = b.rgb * b.a * w;
		if (formula == 11) base = mix(mix(2.0 * a.rgb * b.rgb, c.rgb, c.a * w), a.rgb, a.a);
		if (formula == 12) adds += c.rgb * c.a * w;
		if (formula == 15) base = mix(b.rgb * (1.0 - b.a), a.rgb, w);
		if (formula == 15) adds = b.rgb * b.a * (1.0 - w);
		if (formula == 17) base = mix(2.0 * a.rgb * b.rgb + c.rgb * c.a * w, a.rgb, a.a);
		if (formula == 19) base = mix(a.rgb, 2.0 * a.rgb * b.rgb, w);
		if (formula == 20) base = mix(mix(a.rgb, b.rgb, b.a), a.rgb, c.a);
		if (formula == 18 || formula == 20) base *= 2.0 * c.rgb;
	}

#ifndef OPAQUE
	float alpha = (formula >= 3 && formula <= 5) || formula == 13 || formula == 17 ? 1.0 : a.a;
	if (alpha < CUTOFF || !(FRONT_FACING || IS_TWO_SIDED || IN_SHADOW_PASS)) discard;
#endif
#ifdef MIX_DEPTH
	ALPHA = alpha;
#endif
	ALBEDO = to_output(min(base * light.a, 1.0));
	EMISSION = to_output(min(base * light.rgb + adds, 1.0));
	SPECULAR = 0.0;
}
