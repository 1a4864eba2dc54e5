// The chunks of one draw that lie in one patch of 4 x 4. `data` has four terrain_layer for each of the 16.
uniform vec4 data[64];
uniform sampler2D layer4 : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D layer5 : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D layer6 : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D layer7 : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D blend : hint_default_transparent, filter_linear, repeat_disable;

varying flat mat4 layers;
varying flat vec2 square; // the chunk's column and row in the patch

// UV counts cells from the chunk's corner, and COLOR.a is the chunk's place in the patch.
void vertex() {
	int chunk = int(COLOR.a * 255.0 + 0.5);
	layers = mat4(data[4 * chunk], data[4 * chunk + 1], data[4 * chunk + 2], data[4 * chunk + 3]);
	square = vec2(float(chunk % 4), float(chunk / 4));
}

// Samplers cannot be indexed, and a branch has no derivatives.
vec3 sample_slot(float slot, vec2 uv, vec2 dx, vec2 dy) {
	if (slot == 0.0) return textureGrad(layer0, uv, dx, dy).rgb;
	if (slot == 1.0) return textureGrad(layer1, uv, dx, dy).rgb;
	if (slot == 2.0) return textureGrad(layer2, uv, dx, dy).rgb;
	if (slot == 3.0) return textureGrad(layer3, uv, dx, dy).rgb;
	if (slot == 4.0) return textureGrad(layer4, uv, dx, dy).rgb;
	if (slot == 5.0) return textureGrad(layer5, uv, dx, dy).rgb;
	if (slot == 6.0) return textureGrad(layer6, uv, dx, dy).rgb;
	if (slot == 7.0) return textureGrad(layer7, uv, dx, dy).rgb;
	return vec3(0.5);
}

void fragment() {
	// Never past the centres of the square's outer texels, or the next chunk's weights would bleed in.
	vec4 stored = texture(blend, (64.0 * square + 0.5 + 63.0 * clamp(UV / 8.0, 0.0, 1.0)) / 256.0);
	vec4 weights = vec4(1.0 - stored.r - stored.g - stored.b, stored.rgb);
	vec2 dx = dFdx(UV);
	vec2 dy = dFdy(UV);
	vec3 lit = vec3(0.0);
	vec3 glowing = vec3(0.0);
	int count = weights.w > 0.0 ? 4 : weights.z > 0.0 ? 3 : weights.y > 0.0 ? 2 : 1;
	for (int i = 0; i < count; i++) {
		vec4 layer = layers[i];
		float scale = abs(layer.y);
		vec3 color = weights[i] * sample_slot(layer.x, UV * scale + TIME * layer.zw, dx * scale, dy * scale);
		lit += layer.y < 0.0 ? vec3(0.0) : color;
		glowing += layer.y < 0.0 ? 1.5 * color : vec3(0.0);
	}
	vec3 tint = COLOR.rgb * (255.0 / 127.0);
	ALBEDO = to_output(clamp(lit * tint * (1.0 - 0.3 * stored.a), 0.0, 1.0));
	EMISSION = to_output(clamp(glowing * tint, 0.0, 1.0));
	SPECULAR = 0.0;
}
