# The kind of reference behind each `expect:` entry: measurement, exact, theory, peer, same method or bound.
# A case has one kind, or kinds with fnmatch patterns on the entry's `result:` or `curve:`; the first match counts.
# The kinds are model-labelled from each case's stated source. MODULE/cases/NAME is a case that needs fetched data.

beams/coupled_bunch: exact
beams/decoherence: exact
beams/flat_potential: exact
beams/gap_484:
  theory: [modes.z.*]                     # for point bunches, which these are not
  bound: [survival]
  exact: ["*"]
beams/haissinski: exact
beams/mode_coupling:
  bound: [modes.x.growth_rate]
  exact: ["*"]
beams/passive_cavity_gap:
  bound: [rf.main.voltage]                # an input, read back
  exact: ["*"]
beams/robinson: exact
beams/cases/haissinski: exact
beams/cases/head_tail: exact
beams/cases/sps_wake_table: exact

granular/bed_benchmark:
  peer: [grains.bed.position.z]
  same method: [coordination]
  bound: [kinetic_energy]
  exact: [count, on_floor]
granular/block_benchmark: exact
granular/cantilever:
  peer: [solids.sagging.sets.*, pitch]
  exact: ["*"]
granular/impacts:
  peer: [grains.at_5.*, grains.at_20.*]
  exact: ["*"]
granular/mesh_wall:
  bound: [ripple, grains.held.position.x]
  exact: ["*"]
granular/moving_walls:
  theory: [swing]
  bound: [grains.striker.position.x, finer, probes.sample.solid_fraction]   # the last two are inputs, read back
  exact: ["*"]
granular/packed_bed:
  peer: [grains.bed.position.z]
  same method: [coordination]
  bound: [kinetic_energy]
  exact: [on_floor]
granular/rotating_drum: exact
granular/silo:
  peer: [level, rate]
  exact: [total]
granular/sphere_on_bar:
  theory: [grains.ball.*, solids.bar.*]   # a one-dimensional rod
  same method: [grains.shot.*]
  exact: ["*momentum.*"]
granular/tire_on_road:
  peer: [growth]
  same method: [standing, torque]         # the torque's lever is `standing`
  exact: [on_road, pull]
granular/tire_on_sand:
  exact: [support]
  same method: ["*"]
granular/traction_curve:
  bound: [drawbar_pull]
  exact: [support, balance]

heart/benchmark:
  exact: [voxels, beats_per_voxel, beats.ventricles, rr_interval]
  bound: ["*"]                            # the built-in heart was tuned to a normal ECG
heart/bundle_branch_block: bound
heart/ellipsoid_front: exact
heart/fibre_ring: exact
heart/restitution_cables:
  same method: [probes.near.*, probes.steep.*, probes.damped.*]   # the map that each voxel iterates
  bound: [reentry.detected]
  exact: ["*"]
heart/ring_reentry: exact
heart/scar_channel: exact
heart/sinus_beat:
  exact: [voxels, once, baseline]
  bound: ["*"]
heart/wenckebach:
  same method: [beats.ventricles, paths.av_node.*, pr_interval, rr_interval]   # the map that the path iterates
  exact: ["*"]
heart/cases/atlas_paced:
  exact: [voxels, tissues.muscle.activated_fraction]
  theory: ["*"]                           # shortest paths on a finite stencil, not shown to be converged

josephson/direct_ramp:
  bound: ["*.error"]
  exact: ["*"]
josephson/fast_ramp:
  bound: ["*.error"]
  exact: ["*"]
josephson/kramers_turnover: exact
josephson/laboratory_ramp: exact
josephson/noisy_iv: exact
josephson/passage_time:
  bound: ["*.error", points.0.censored]
  exact: ["*"]
josephson/photon_detector:
  bound: ["*.error"]
  exact: ["*"]
josephson/retrapping: theory              # steady-state lifetimes along a fast ramp
josephson/shapiro_map: exact
josephson/tunnel_iv:
  theory: [iv.retrapping_current]         # the limit of weak damping
  exact: ["*"]

neurons/brette2007:
  exact: [projections.*]
  peer: [populations.*]
neurons/brunel2000:
  theory: [populations.free.rate]
  peer: [populations.*]
  exact: [synapse_count, projections.*]
neurons/brunel_fast: peer
neurons/cell_models: exact
neurons/chaos_precision: exact
neurons/cortical_spiral:
  peer: [spike_count, populations.*]
  exact: [synapse_count, projections.*]
neurons/lif_exact:
  bound: [populations.random.rate]        # an input, read back
  exact: ["*"]
neurons/microcircuit:
  peer: [populations.*]
  exact: [neuron_count, synapse_count]
neurons/plasticity:
  same method: [depressed, facilitated]
  exact: [projections.*]
neurons/cases/sonata_300:
  peer: [neuron_count, synapse_count, populations.internal.spike_count]
  bound: ["*.delay_mean"]                 # a default, read back
  exact: [populations.external.spike_count, "*.weight_mean"]

radio/antenna_tilt: same method
radio/country_network: same method
radio/exact_network: exact
radio/mountain_valley: peer
radio/strait: peer
radio/textbook_models:
  exact: [links.friis.*, links.slant.*, links.brewster.*, links.below.*, links.grazing.*, links.above.*, links.bulge.line_of_sight]
  theory: [links.plane_earth.*]
  peer: [links.hata_large.*, links.hata_urban.*, links.hata_suburban.*, links.cost_urban.*, links.rma_*, links.uma_*, links.umi_*]
  same method: ["*"]                      # the model's own formula, evaluated separately
radio/cases/antennas: same method
radio/cases/drive_test:
  exact: [drive_tests.plain.count, drive_tests.tuned.mean_error]
  peer: ["*"]                             # the errors of the authors' Hata prediction, not the measured power
radio/cases/geotiff_utm: same method
radio/cases/itu_p1812: peer               # ITU's set is computed, not measured
radio/cases/mount_washington:
  peer: [points.*.ground, links.lancaster.*, links.*.loss]
  same method: ["*"]
radio/cases/valley: same method
radio/cases/white_mountains: same method

relaxation/airbag:
  peer: [nodes.top.displacement.z]
  bound: [membranes.cloth.min_stress]
  exact: [supports.seam.reaction.z]
relaxation/catenary: exact
relaxation/catenoid:
  bound: [shape.prestress_error, rest.max_displacement]
  exact: ["*"]
relaxation/fabric_patch:
  bound: ["*.wrinkled_fraction", slack.*]
  exact: ["*"]
relaxation/hencky_cushion:
  theory: [inflate.nodes.top.displacement.z]
  exact: ["*"]
relaxation/large_disc:
  bound: [iterations]
  exact: ["*"]
relaxation/saddle_net:
  bound: ["*.slack_count"]
  exact: ["*"]
relaxation/sail:
  bound: [rest.max_displacement]
  exact: [snow_balance]
  same method: ["*"]                      # another solver, but the same elements on the same mesh
relaxation/snap_through:
  bound: [release.*, unload.*]
  exact: ["*"]
relaxation/tensegrity: exact
relaxation/cases/airbag:
  peer: [nodes.d.displacement.z]
  bound: [membranes.cloth.min_stress, iterations]
  same method: ["*"]                      # another solver, on the same mesh
relaxation/cases/cable_net:
  peer: [shape.*, light.*]
  exact: [heavy.*]

waves/barred_beach: bound                 # the height is an input, read back
waves/berkhoff_shoal: measurement
waves/conical_island: measurement
waves/island_swell:
  theory: [offshore_height, gauges.offshore.eta]
  bound: ["*"]
waves/lake_at_rest: exact
waves/standing_wave: exact                # for the model's equations, not for Airy's
waves/surf_zone: measurement
waves/synolakis_runup: measurement        # a power law through the measured run-ups
waves/cases/berkhoff_shoal: measurement
waves/cases/conical_island: measurement
waves/cases/lake_at_rest: exact
waves/cases/monai_valley: measurement
waves/cases/submerged_bar: measurement
waves/cases/surf_zone: measurement
waves/cases/synolakis_runup: measurement
